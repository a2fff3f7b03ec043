// The position stays in this browser. Its photo stays only as long as the tab.

import { toast } from "../common.js";

const FORMAT = 1;
const KEY = "nonet.position";
const PHOTO = "nonet.photo";

const isGrid = (text) => /^[.1-9]{81}$/.test(text) && typeof text === "string";
const isCell = (name) => /^r[1-9]c[1-9]$/.test(name);

/** The stored game; null for none; undefined if it is damaged, or in another format. */
function parse(text) {
  if (text === null) return null;
  try {
    const { format, game } = JSON.parse(text);
    const readable =
      format === FORMAT &&
      [game.id, game.name, game.variant].every((word) => typeof word === "string") &&
      isGrid(game.givens) &&
      isGrid(game.entries) &&
      Object.entries(game.marks).every(([cell, held]) => isCell(cell) && Array.isArray(held)) &&
      [...game.uncertain, ...game.corrections.map(({ cell }) => cell)].every(isCell);
    return readable ? game : undefined;
  } catch {
    return undefined;
  }
}

/** What cannot be read is left as it is, and the next key is used instead. */
function usableKey() {
  let key = KEY;
  for (let n = 2; parse(localStorage.getItem(key)) === undefined; n++) key = `${KEY}.${n}`;
  return key;
}

export function loadGame() {
  try {
    const game = parse(localStorage.getItem(usableKey()));
    if (!game && usableKey() !== KEY) {
      toast(
        "A saved puzzle is damaged, or from another version of nonet. It has been left as it is.",
      );
    }
    return game;
  } catch {
    return null; // storage is switched off, which saving will report
  }
}

let warned = false;

export function saveGame(game) {
  try {
    if (game) localStorage.setItem(usableKey(), JSON.stringify({ format: FORMAT, game }));
    else localStorage.removeItem(usableKey());
  } catch {
    if (!warned) toast("This browser will not store the puzzle, so a reload would lose it.");
    warned = true;
  }
}

/** Without this, an older tab would write over the work done in a newer one. */
export function onOtherTab(adopt) {
  addEventListener("storage", ({ key, newValue }) => {
    if (key === usableKey()) adopt(parse(newValue));
  });
}

export function savePhoto(id, photo) {
  try {
    sessionStorage.removeItem(PHOTO);
    if (photo) sessionStorage.setItem(PHOTO, JSON.stringify({ format: FORMAT, id, photo }));
  } catch {
    // The position is complete without it.
  }
}

export function loadPhoto(id) {
  try {
    const stored = JSON.parse(sessionStorage.getItem(PHOTO));
    return stored.format === FORMAT && stored.id === id ? stored.photo : undefined;
  } catch {
    return undefined;
  }
}
