// What every page shares. Importing this puts the navigation at the top of the page, which needs
// only: <link rel="stylesheet" href="/static/style.css">, <link rel="icon" href="/static/logo.svg">,
// a viewport, a <main>, and its own <script type="module" src="...">. Inline scripts are refused.

const PAGES = [
  ["/", "Sudoku"],
  ["/lab", "Digits"],
  ["/cooling", "Cooling"],
];

export const $ = (selector, root = document) => root.querySelector(selector);
export const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];

/** A new element. Functions become listeners, and strings among the children stay text. */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made.addEventListener(name.replace(/^on/, ""), value);
    else if (value !== false && value != null) made.setAttribute(name, value === true ? "" : value);
  }
  made.append(...children);
  return made;
}

/** One of the drawings in icons.svg. */
export function icon(name) {
  const holder = document.createElement("template");
  holder.innerHTML = `<svg class="icon" aria-hidden="true"><use href="/static/icons.svg#${name}"/></svg>`;
  return holder.content.firstChild;
}

/** The server's response; a failure throws an Error whose message is fit to show. */
export async function request(path, options = {}) {
  const response = await fetch(path, options).catch((error) => {
    if (error.name === "AbortError") throw error;
    throw new Error("nonet cannot be reached. Is it still running on the computer?");
  });
  if (response.ok) return response;
  const isJson = response.headers.get("content-type")?.includes("json");
  throw new Error(isJson ? (await response.json()).detail : await response.text());
}

/** Post a file as it is, or anything else as JSON, and give the JSON answer. */
export async function post(path, body, options = {}) {
  const raw = body instanceof Blob || body instanceof ArrayBuffer || ArrayBuffer.isView(body);
  const headers = { "content-type": raw ? "application/octet-stream" : "application/json" };
  const sent = { method: "POST", headers, body: raw ? body : JSON.stringify(body), ...options };
  return (await request(path, sent)).json();
}

export function socket(path) {
  return new WebSocket(location.origin.replace(/^http/, "ws") + path);
}

export function download(name, blob) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The library's messages are clauses; the page shows sentences. */
export function sentence(text) {
  const opened = /^(nonet|r\dc\d)/.test(text) ? text : text[0].toUpperCase() + text.slice(1);
  return /[.?!]$/.test(opened) ? opened : `${opened}.`;
}

const toasts = element("div", { class: "toasts", role: "status" });

/** A passing message, which screen readers speak. */
export function toast(text) {
  const note = element("p", {}, sentence(text));
  toasts.replaceChildren(note);
  setTimeout(() => note.remove(), 3000 + 50 * text.length);
}

const links = PAGES.map(([href, name]) =>
  element("a", { href, "aria-current": href === location.pathname && "page" }, name),
);
const logo = element("img", { src: "/static/logo.svg", alt: "" });
document.body.prepend(
  element(
    "header",
    { class: "top" },
    element("span", { class: "brand" }, logo, "nonet"),
    element("nav", { "aria-label": "Pages" }, ...links),
  ),
);
document.body.append(toasts);
