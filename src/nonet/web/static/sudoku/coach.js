// Check, Hint, Reveal cell, Solve and Difficulty: asking the server, and wording its answers.
// A note is {text, tone, action}, and an action is [label, function].

import { $, post, sentence, toast } from "../common.js";
import { select, selected } from "./board.js";
import { cellOf, confirmed, game, holding, nameOf, play } from "./game.js";

/** What the player has asked to see: {question, record, depth}. Any edit takes it away. */
export let answer = null;
/** The server's verdict on the givens, and their rating once it is asked for. */
export let verdict = null;
export let rating = null;
let redraw;
let latest = 0;

export const onAnswer = (listener) => (redraw = listener);
const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const puzzleOf = (of) => JSON.stringify(of && [of.givens, of.variant, of.status, of.uncertain]);

function ask(question, depth = 3) {
  return post(
    `/app/ask/${question}?${new URLSearchParams({ variant: game.variant, depth })}`,
    game,
  );
}

/** The record, or null if it failed, or if the board or the question has changed meanwhile. */
async function consult(question, depth) {
  const [mine, asked] = [++latest, game];
  $("#note").classList.add("thinking");
  const record = await ask(question, depth).catch((error) => toast(error.message));
  if (mine === latest) $("#note").classList.remove("thinking");
  if (!record || mine !== latest || asked !== game) return null;
  if (record.status === "solved") return record;
  answer = { question: "refused", record };
  redraw();
  return null;
}

async function show(question, depth) {
  const record = await consult(question, depth);
  if (!record) return;
  answer = { question, record, depth };
  redraw();
}

export async function gameChanged(before) {
  answer = null;
  if (!game || puzzleOf(before) === puzzleOf(game)) return;
  if (before?.givens !== game.givens || before.variant !== game.variant) rating = null;
  verdict = null;
  const puzzle = puzzleOf(game);
  const record = await ask("read").catch((error) => toast(error.message));
  if (puzzle !== puzzleOf(game)) return;
  verdict = record;
  redraw();
}

export const check = () => show("check");

export function solve() {
  if (answer?.question !== "solve") return show("solve");
  answer = null;
  redraw();
}

/** Each press tells more. */
export function hint() {
  const deeper = answer?.question === "hint" && answer.depth < 3;
  return show("hint", deeper ? answer.depth + 1 : 1);
}

export async function reveal() {
  const cell = selected;
  if (cell === null || game.givens[cell] !== ".")
    return toast("Select a cell to reveal, other than a given.");
  const record = await consult("solve");
  if (!record) return;
  play(holding(game, cell, { entry: record.solution[cell] }));
  answer = { question: "reveal", record: {}, text: `${nameOf(cell)} is ${record.solution[cell]}.` };
  redraw();
}

export async function rate() {
  const record = await consult("rate");
  if (!record) return;
  rating = record;
  answer = { question: "rate", record };
  redraw();
}

function apply(steps) {
  let next = game;
  for (const { placements, eliminations } of steps) {
    for (const [name, digit] of eliminations) {
      const marks = next.marks[name]?.filter((mark) => mark !== digit);
      if (marks) next = holding(next, cellOf(name), { marks });
    }
    for (const [name, digit] of placements)
      next = holding(next, cellOf(name), { entry: `${digit}` });
  }
  play(next);
}

function mistakesNote({ mistakes }) {
  return { text: `${plural(mistakes.length, "mistake")}: ${mistakes.join(", ")}.`, tone: "bad" };
}

function checkNote(record) {
  if (record.mistakes.length) return mistakesNote(record);
  const unchecked = game.uncertain.filter((name) => game.entries[cellOf(name)] !== ".");
  if (unchecked.length) {
    const text = `No clear mistakes, but ${unchecked.join(", ")} cannot be checked until you confirm the reading.`;
    return { text, tone: "warn", action: ["Review", review] };
  }
  const left = `No mistakes so far. ${plural(record.remaining, "cell")} to go.`;
  return { text: record.remaining ? left : "Finished, with every cell right.", tone: "good" };
}

function hintNote({ record, depth }) {
  const { steps } = record;
  if (record.mistakes.length)
    return { ...mistakesNote(record), text: `First fix ${record.mistakes.join(", ")}.` };
  if (!steps.length) return { text: "There is nothing left to do.", tone: "good" };
  const text = steps
    .map((step, i) => (steps.length > 1 ? `${i + 1}. ` : "") + step.text)
    .join("\n");
  return { text, symbol: "hint", action: depth === 3 && ["Apply", () => apply(steps)] };
}

function ratingNote({ level, rating, techniques }) {
  const needs = Object.keys(techniques).join(", ") || "nothing";
  return {
    text: sentence(`${level}, rated ${rating.toFixed(1)}. It needs: ${needs}`),
    symbol: "gauge",
  };
}

const review = () => select(cellOf(game.uncertain[0]), { focus: true });

function doubtNote() {
  const name = nameOf(selected);
  const words = (digit) => (digit === "." ? "empty" : digit);
  const correction = game.corrections.find(({ cell }) => cell === name);
  const [given, entry] = [game.givens[selected], game.entries[selected]];
  const content =
    given !== "." ? `a given ${given}` : entry !== "." ? `an entry, ${entry}` : "empty";
  const text = correction
    ? `This looked ${correction.seen === "." ? "empty" : `like ${correction.seen}`}; the rules make it ${words(correction.read)}.`
    : `Is this ${content}? If not, put it right.`;
  const accept = () => {
    play(confirmed(game, selected));
    if (game.uncertain.length) review();
  };
  return { text, tone: "warn", action: ["Confirm", accept] };
}

/** Why there is no answer yet. */
function troubleNote({ status, message }) {
  const givens = game.givens.replaceAll(".", "").length;
  if (status === "unsure" && !game.uncertain.length) {
    const text =
      "This reading is not certain. Compare the board with the picture, then confirm it.";
    return { text, tone: "warn", action: ["Confirm", () => play({ ...game, status: null })] };
  }
  const action = game.uncertain.length > 0 && ["Review", review];
  if (status === "unsure") {
    return {
      text: `The answer depends on ${plural(game.uncertain.length, "doubtful cell")}.`,
      tone: "warn",
      action,
    };
  }
  if (status === "many_solutions" && !answer && !action && !game.status) {
    return {
      text: givens
        ? `${plural(givens, "given")} so far: not yet enough for one answer.`
        : "Select a cell, and type the puzzle's digits.",
    };
  }
  const problem = status === "no_solution" ? "No solution" : "More than one solution";
  return {
    text: `${problem}: ${message}.`,
    tone: status === "no_solution" ? "bad" : "warn",
    action,
  };
}

/** The one thing most worth saying now. */
export function note() {
  switch (answer?.question) {
    case "check":
      return checkNote(answer.record);
    case "hint":
      return hintNote(answer);
    case "rate":
      return ratingNote(answer.record);
    case "reveal":
      return { text: answer.text, symbol: "eye" };
    case "solve":
      return answer.record.mistakes.length
        ? mistakesNote(answer.record)
        : { text: "Solved. This is the only solution.", tone: "good" };
  }
  if (selected !== null && game.uncertain.includes(nameOf(selected))) return doubtNote();
  const record = answer?.record ?? verdict;
  if (!record) return { text: "" };
  if (record.status !== "solved") return troubleNote(record);
  if (game.uncertain.length) {
    const text = `${plural(game.uncertain.length, "marked cell")} could use a look.`;
    return { text, tone: "warn", action: ["Review", review] };
  }
  return { text: "A proper puzzle, with one solution." };
}

/** Selecting a doubtful cell, or Review, brings its question back in place of any answer. */
export function selectionChanged() {
  if (
    selected !== null &&
    game.uncertain.includes(nameOf(selected)) &&
    answer?.question !== "solve"
  )
    answer = null;
}
