// The 81 cells: what they show, which one is selected, and writing in them.

import { $, $$, element, toast } from "../common.js";
import { cellOf, confirmed, game, holding, nameOf, play, redo, undo } from "./game.js";

const STEPS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
const PENS = { g: "given", e: "entry", m: "marks" };
const NINE = [...Array(9).keys()];

export let selected = null;
let onSelect;

const cells = Array.from({ length: 81 }, (_, cell) =>
  element("div", { role: "gridcell", id: nameOf(cell), onfocus: () => select(cell) }),
);

export function select(cell, { focus = false } = {}) {
  if (focus) cells[cell].focus({ preventScroll: true });
  if (cell === selected) return;
  selected = cell;
  onSelect();
}

export const usePen = (pen) => ($(`#pen [value=${pen}]`).checked = true);

/** Write a digit, or with none erase. Writing what is there already takes it out again. */
function write(digit) {
  if (selected === null) return toast("Select a cell first.");
  const name = nameOf(selected);
  const [isGiven, inDoubt] = [game.givens[selected] !== ".", game.uncertain.includes(name)];
  const chosen = $("#pen :checked").value;
  if (isGiven && chosen !== "given" && !inDoubt) {
    return toast("That digit is part of the puzzle. Choose Given to change it.");
  }
  // Another digit for a doubtful given corrects it; the same digit says that it is an entry.
  const corrects = isGiven && chosen === "entry" && game.givens[selected] !== digit;
  const pen = corrects ? "given" : chosen;
  const held = game.marks[name] ?? [];
  const there = { given: game.givens, entry: game.entries }[pen]?.[selected];
  let content = { [pen]: digit };
  if (!digit || (digit === there && !inDoubt)) content = {};
  else if (pen === "marks") {
    const mark = Number(digit);
    content = {
      marks: held.includes(mark) ? held.filter((m) => m !== mark) : [...held, mark].sort(),
    };
  }
  play(holding(game, selected, content));
}

function onKey(event) {
  if ($("#play").hidden || $("dialog[open]") || event.altKey || event.target.matches("select"))
    return;
  const key = event.key.toLowerCase();
  const onBoard = event.target.closest("#board") || event.target.matches("body, h1");
  if (event.ctrlKey || event.metaKey) {
    if (key === "y" || (key === "z" && event.shiftKey)) redo();
    else if (key === "z") undo();
    else return;
  } else if (/^[1-9]$/.test(key)) write(key);
  else if (["0", ".", "delete", "backspace"].includes(key)) write();
  else if (key in PENS) usePen(PENS[key]);
  else if (onBoard && event.key in STEPS) {
    const [down, across] = selected === null ? [0, 0] : STEPS[event.key];
    const [row, column] = [Math.floor(selected / 9) + down, (selected % 9) + across];
    select(9 * ((row + 9) % 9) + ((column + 9) % 9), { focus: true });
  } else if (onBoard && key === "enter" && selected !== null) play(confirmed(game, selected));
  else return;
  event.preventDefault();
}

export function buildBoard(selectionChanged) {
  onSelect = selectionChanged;
  const rows = NINE.map((row) =>
    element("div", { role: "row" }, ...cells.slice(9 * row, 9 * row + 9)),
  );
  $("#board").append(...rows);
  $("#digits").append(
    ...NINE.map((i) => element("button", { onclick: () => write(`${i + 1}`) }, `${i + 1}`)),
  );
  $("#erase").onclick = () => write();
  $("#undo").onclick = undo;
  $("#redo").onclick = redo;
  // A tap on a key leaves the focus on the board, where the arrows work.
  for (const key of $$(".keys button")) key.onmousedown = (event) => event.preventDefault();
  document.addEventListener("keydown", onKey);
}

/** `solution` and `mistakes` are whatever the player has asked to see; `blamed` cells clash. */
export function drawBoard({ solution, mistakes = [], blamed = [] }) {
  const digitAt = (cell) => (game.givens[cell] + game.entries[cell]).replaceAll(".", "");
  const corrected = game.corrections.map(({ cell }) => cellOf(cell));
  cells.forEach((box, cell) => {
    const name = nameOf(cell);
    const [row, column] = [name[1], name[3]];
    const digit = digitAt(cell) || solution?.[cell];
    const marks = (!digit && game.marks[name]) || [];
    const role =
      game.givens[cell] !== "." ? "given" : digitAt(cell) ? "entry" : digit && "solution";
    const [flag, badge] =
      (mistakes.includes(name) && ["wrong", solution?.[cell] ?? "!"]) ||
      (blamed.includes(name) && ["clashing", "!"]) ||
      (corrected.includes(cell) && ["corrected", "✱"]) ||
      (game.uncertain.includes(name) && ["doubtful", "?"]) ||
      [];
    const inLine =
      selected !== null &&
      [nameOf(selected)[1] === row, nameOf(selected)[3] === column].includes(true);
    const twin = selected !== null && digitAt(cell) && digitAt(cell) === digitAt(selected);
    box.className = [role, flag, inLine && "in-line", twin && "twin"].filter(Boolean).join(" ");
    box.replaceChildren(
      digit ?? "",
      ...marks.map((mark) => element("i", { class: `mark m${mark}` }, mark)),
      badge ? element("b", { class: "badge" }, badge) : "",
    );
    const content = digit
      ? `${role} ${digit}`
      : marks.length
        ? `marks ${marks.join(" ")}`
        : "empty";
    const right = flag === "wrong" && solution && `should be ${badge}`;
    box.ariaLabel = [`Row ${row}, column ${column}`, content, flag, right]
      .filter(Boolean)
      .join(", ");
    box.ariaSelected = cell === selected;
    box.tabIndex = cell === (selected ?? 0) ? 0 : -1;
  });
}
