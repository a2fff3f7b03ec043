// The puzzle on the board, and its history. A game is never changed, only replaced:
//   id, name, variant
//   givens, entries, marks      as in a record
//   status                      of the reading, or null once a person has confirmed it
//   uncertain, corrections      the cells that nobody has looked at yet

import * as storage from "./storage.js";

const EMPTY = ".".repeat(81);
const REMEMBERED = 500; // steps

export const nameOf = (cell) => `r${Math.floor(cell / 9) + 1}c${(cell % 9) + 1}`;
export const cellOf = (name) => 9 * (name[1] - 1) + (name[3] - 1);

export let game = storage.loadGame();
export const past = [];
export const future = [];
const watchers = [];

/** Call `watcher` with the old game after every change. */
export const watch = (watcher) => watchers.push(watcher);

function show(next) {
  const before = game;
  game = next;
  for (const watcher of watchers) watcher(before);
}

function keep(next) {
  storage.saveGame(next);
  show(next);
}

/** Even a new puzzle is a step that can be undone, so a scan never costs the work before it. */
export function play(next) {
  if (JSON.stringify(next) === JSON.stringify(game)) return;
  if (game && past.push(game) > REMEMBERED) past.shift();
  future.length = 0;
  keep(next);
}

function travel(from, to) {
  if (!from.length) return;
  to.push(game);
  keep(from.pop());
}

export const undo = () => travel(past, future);
export const redo = () => travel(future, past);

export function forget() {
  past.length = future.length = 0;
  keep(null);
}

storage.onOtherTab((next) => {
  if (game) past.push(game);
  show(next);
});

export function newGame(name, record = {}) {
  const { givens = EMPTY, entries = EMPTY, marks = {}, status = null } = record;
  const { uncertain = [], corrections = [] } = record;
  const id = Math.random().toString(36).slice(2);
  return { id, name, variant: "classic", givens, entries, marks, status, uncertain, corrections };
}

/** The game once a person has looked at this cell. */
export function confirmed(from, cell) {
  const name = nameOf(cell);
  const uncertain = from.uncertain.filter((other) => other !== name);
  const corrections = from.corrections.filter((other) => other.cell !== name);
  const wasLast = from.uncertain.length > 0 && !uncertain.length;
  return { ...from, uncertain, corrections, status: wasLast ? null : from.status };
}

/** The game with this, and nothing else, in the cell. */
export function holding(from, cell, { given = ".", entry = ".", marks = [] }) {
  const put = (grid, digit) => grid.slice(0, cell) + digit + grid.slice(cell + 1);
  const all = { ...from.marks, [nameOf(cell)]: marks };
  if (!marks.length) delete all[nameOf(cell)];
  const [givens, entries] = [put(from.givens, given), put(from.entries, entry)];
  return { ...confirmed(from, cell), givens, entries, marks: all };
}
