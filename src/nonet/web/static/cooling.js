// Plays one run of the annealer. The server makes the run, and sends every frame of it.

import { $, element, icon, post, sentence } from "./common.js";
import { loadGame } from "./sudoku/storage.js";

const CURVES = {
  temperature: { name: "Temperature", ink: "doubt", decimals: 2 },
  energy: { name: "Energy", ink: "solved", decimals: 1 },
  entropy: { name: "Entropy, bits", ink: "link", decimals: 1 },
  broken: { name: "Broken", ink: "mistake", decimals: 0 },
};
const PLAYING_TIME = 9000; // milliseconds, unless the run is short
const SLOWEST_SWEEP = 220;
const PENCILLED = 1;

const form = $("#choices");
const scrub = $("#scrub");
const game = loadGame();
const calm = matchMedia("(prefers-reduced-motion: reduce)");

let seed = 0;
let asking = new AbortController();
let painters = []; // each draws its part of a frame
let timer = null;

const bytes = (base64) => Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));

/** Fills a board, and gives its cells and each neuron's mark. */
function build(board, givens, neurons) {
  const cells = [...givens].map((given) =>
    element("div", {}, given === "." ? "" : element("span", { class: "given" }, given)),
  );
  const marks = neurons.map((place) => {
    const key = place % 9;
    const style = `--x: ${(key % 3) - 1}; --y: ${Math.floor(key / 3) - 1}`;
    return cells[Math.floor(place / 9)].appendChild(element("span", { style }, `${key + 1}`));
  });
  board.replaceChildren(...cells);
  return { cells, marks };
}

function networkPainter(givens, film) {
  const { cells, marks } = build($("#network"), givens, film.neurons);
  const [activity, clashing] = [bytes(film.activity), bytes(film.clashing)];
  const homes = film.neurons.map((place) => Math.floor(place / 9));
  return (frame) => {
    const likely = marks.map((_, i) => activity[frame * marks.length + i] / 255);
    const [totals, surest] = [new Float32Array(81), new Float32Array(81)];
    homes.forEach((cell, i) => {
      totals[cell] += likely[i];
      surest[cell] = Math.max(surest[cell], likely[i]);
    });
    marks.forEach((mark, i) => {
      mark.style.setProperty("--likely", likely[i]);
      mark.style.setProperty("--lead", Math.max(2 * likely[i] - totals[homes[i]], 0));
    });
    cells.forEach((cell, i) =>
      cell.style.setProperty("--clash", clashing[81 * frame + i] * surest[i] ** 4),
    );
  };
}

function personPainter(givens, film) {
  const { marks } = build($("#person"), givens, film.neurons);
  const written = bytes(film.pencilled);
  return (frame) =>
    marks.forEach((mark, i) => {
      const kind = written[frame * marks.length + i];
      mark.classList.toggle("pencilled", kind === PENCILLED);
      mark.style.setProperty("--likely", kind ? 1 : 0);
    });
}

function curvePainter([key, { name, ink, decimals }], film) {
  const values = film.curves[key];
  const most = Math.max(...values) || 1;
  const reading = element("b", { id: key, class: "number" });
  const chart = element("div", { style: `color: var(--ink-${ink})` });
  const points = values.map((value, sweep) => `${sweep},${1 - value / most}`).join(" ");
  chart.innerHTML = `<svg viewBox="0 -0.1 ${values.length - 1} 1.2" preserveAspectRatio="none"
    aria-hidden="true"><polyline points="${points}"/><line y1="-1" y2="2"/></svg>`;
  const label = element("p", { class: "small" }, element("span", { class: "muted" }, name), reading);
  $("#curves").append(element("div", {}, label, chart));
  return (frame) => {
    reading.textContent = values[frame].toFixed(decimals);
    $("line", chart).setAttribute("transform", `translate(${frame})`);
  };
}

function show(frame) {
  scrub.value = frame; // which keeps it in range
  for (const paint of painters) paint(scrub.valueAsNumber);
  $("#sweep").value = `Sweep ${scrub.value}`;
}

function pause() {
  clearInterval(timer);
  timer = null;
  $("#play").replaceChildren(icon("play"));
  $("#play").ariaLabel = "Play";
}

function play() {
  pause();
  if (scrub.value === scrub.max) show(0);
  const advance = () => {
    show(scrub.valueAsNumber + 1);
    if (scrub.value === scrub.max) pause();
  };
  timer = setInterval(advance, Math.min(PLAYING_TIME / scrub.max, SLOWEST_SWEEP));
  $("#play").replaceChildren(icon("pause"));
  $("#play").ariaLabel = "Pause";
}

function seek(frame) {
  pause();
  show(frame);
}

function tell(text, tone = "") {
  $("#outcome").className = `notice ${tone}`;
  $("#outcome").textContent = sentence(text);
}

function account({ status, broken, film }) {
  const chance = Math.round(100 * film.outlook);
  const sign = film.outlook === null ? "" : ` A third of the way in, its chance was ${chance}%.`;
  if (status === "settled") return `This run finds a solution by sweep ${film.reported}.${sign}`;
  const clashes = broken.length === 1 ? "1 clash" : `${broken.length} clashes`;
  return `This run gets stuck. Its best state, at sweep ${film.reported}, has ${clashes}.${sign}`;
}

function load(result) {
  const { givens, film } = result;
  $("#curves").replaceChildren();
  painters = [
    networkPainter(givens, film),
    personPainter(givens, film),
    ...Object.entries(CURVES).map((curve) => curvePainter(curve, film)),
  ];
  scrub.max = film.curves.energy.length - 1;
  tell(account(result), result.status === "settled" ? "good" : "warn");
  show(0);
  if (!calm.matches) play();
}

async function anneal() {
  const { puzzle, text, network, order } = Object.fromEntries(new FormData(form));
  asking.abort();
  asking = new AbortController();
  pause();
  $("#typed").hidden = puzzle !== "typed";
  if (puzzle === "typed" && !text.trim()) {
    $("#run").hidden = true;
    return tell("paste a puzzle above");
  }

  // Just one run, so that it can be seen to fail.
  const query = new URLSearchParams({ network, seed, runs: 1, ...(order && { order }) });
  if (puzzle === "mine") query.set("variant", game.variant);
  const body = { mine: game, typed: new Blob([text]) }[puzzle] ?? { givens: puzzle };
  const result = await post(`/app/cooling?${query}`, body, { signal: asking.signal }).catch(
    (error) => error,
  );
  if (result.name === "AbortError") return;
  $("#run").hidden = !result.film;
  if (result.film) load(result);
  else tell(result.message, "bad");
}

if (game) form.puzzle.prepend(new Option("From the Sudoku page", "mine"));
$("#back").append(icon("step"));
$("#forward").append(icon("step"));
$("#play").onclick = () => (timer ? pause() : play());
$("#back").onclick = () => seek(scrub.valueAsNumber - 1);
$("#forward").onclick = () => seek(scrub.valueAsNumber + 1);
$("#again").onclick = () => {
  seed++;
  anneal();
};
scrub.oninput = () => seek(scrub.valueAsNumber);
form.oninput = anneal;
anneal();
