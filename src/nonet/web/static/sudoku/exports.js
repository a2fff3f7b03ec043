// The position in every form that the library writes.

import { $, download, element, icon, post, toast } from "../common.js";
import { game } from "./game.js";
import { photoFile, photoOf } from "./photo.js";

// Each form's name, and the suffix of its file.
const FORMS = {
  line: ["One line", "txt"],
  sdm: ["One line, with zeros", "sdm"],
  csv: ["CSV", "csv"],
  sdk: ["SadMan Sudoku", "sdk"],
  ss: ["Simple Sudoku", "ss"],
  qqwing: ["QQWing", "txt"],
  spreadsheet: ["Spreadsheet", "tsv"],
  list: ["Nested list", "json"],
  sdx: ["SudoCue", "sdx"],
  pencilmarks: ["Forum pencil marks", "txt"],
  hodoku: ["HoDoKu", "txt"],
  opensudoku: ["OpenSudoku", "opensudoku"],
  opensudoku2: ["OpenSudoku 2", "opensudoku"],
  ipuz: ["ipuz", "ipuz"],
  "sudokucoach-code": ["sudoku.coach code", "txt"],
  sudokuwiki: ["SudokuWiki"],
  sudokucoach: ["sudoku.coach"],
  sudokuexchange: ["Sudoku Exchange"],
  sudokupad: ["SudokuPad"],
};

const dialog = $("#exports");
const tool = (symbol, label, onclick) =>
  element("button", { class: "plain", "aria-label": label, title: label, onclick }, icon(symbol));
const caption = (name, detail) =>
  element("span", {}, name, element("small", { class: "muted" }, detail));

function item({ format, text, dropped }) {
  const [name, suffix] = FORMS[format] ?? [format, "txt"];
  const loss = dropped.length > 1 ? "givens only" : dropped.map((what) => `no ${what}`).join("");
  if (!suffix) {
    const link = { class: "button", href: text, target: "_blank", rel: "noreferrer" };
    return element("li", {}, element("a", link, caption(name, loss), icon("outside")));
  }
  const copy = async ({ currentTarget }) => {
    const copied = await navigator.clipboard.writeText(text).then(
      () => true,
      () => false,
    );
    currentTarget.replaceChildren(icon(copied ? "check" : "close"));
    currentTarget.ariaLabel = `${copied ? "Copied" : "The browser would not copy"} ${name}`;
  };
  return element(
    "li",
    {},
    caption(name, `.${suffix}${loss && ` · ${loss}`}`),
    tool("copy", `Copy ${name}`, copy),
    tool("download", `Download ${name}`, () =>
      download(`sudoku.${suffix}`, new Blob([`${text}\n`])),
    ),
  );
}

export async function offerExports(verdict) {
  const forms = await post("/app/exports", game).catch((error) => toast(error.message));
  if (!forms) return;
  const items = forms.map(item);
  const photo = photoOf(game);
  if (photo) {
    const save = async () => download("sudoku.jpg", await photoFile(photo));
    items.unshift(
      element(
        "li",
        {},
        caption("The picture", ".jpg · with whatever is drawn on it"),
        tool("download", "Download the picture", save),
      ),
    );
  }
  $(".links", dialog).replaceChildren(...items.filter((made) => $("a", made)));
  $(".files", dialog).replaceChildren(...items.filter((made) => !$("a", made)));
  const caution =
    (game.uncertain.length && "Some cells are not confirmed yet, and may be misread.") ||
    (verdict &&
      verdict.status !== "solved" &&
      "This is not yet a puzzle with one sure solution.") ||
    (game.variant !== "classic" && `No form carries the ${game.variant} rules.`);
  $(".notice", dialog).replaceChildren(icon("warning"), caution || "");
  $(".notice", dialog).hidden = !caution;
  dialog.showModal();
}
