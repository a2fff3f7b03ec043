// The screen with the board on it, drawn afresh from the game and the coach's answer.

import { $, icon } from "../common.js";
import { buildBoard, drawBoard, select, selected, usePen } from "./board.js";
import * as coach from "./coach.js";
import { offerExports } from "./exports.js";
import { future, game, past, play, watch } from "./game.js";
import { cellAt, drawPhoto, explain, photoOf } from "./photo.js";
import { adjustCorners } from "./scan.js";
import { savePhoto } from "./storage.js";

const LONG_NOTE = 130; // characters
const SYMBOLS = { good: "check", warn: "warning", bad: "warning" };

function label(button, text) {
  $(`${button} span`).textContent = text;
}

function drawNote(withCrop) {
  const { text, tone = "", symbol = SYMBOLS[tone] ?? "info", action } = coach.note();
  const [note, words, button] = [$("#note"), $("#note p"), $("#note button")];
  note.className = `notice ${tone}`;
  note.classList.toggle("long", text.length > LONG_NOTE);
  $(".icon", note)?.remove();
  if (!withCrop) note.prepend(icon(symbol));
  $("#crop").hidden = !withCrop;
  if (words.textContent !== text) words.textContent = text; // or a screen reader repeats it
  button.hidden = !action;
  [button.textContent, button.onclick] = action || ["", null];
}

function draw() {
  if (!game) return;
  const { answer, verdict, rating } = coach;
  const { solution, mistakes, drawing } = answer?.record ?? {};
  const blamed = verdict?.status === "no_solution" ? (verdict.message.match(/r\dc\d/g) ?? []) : [];
  const photo = photoOf(game);
  drawBoard({ solution, mistakes, blamed });
  drawNote(Boolean(photo) && selected !== null);
  // The server's own drawing, in which nothing that a user wrote can appear.
  $("#drawing").innerHTML = (answer?.question === "hint" && !mistakes.length && drawing) || "";
  if (photo) drawPhoto(photo, drawing, selected);

  $("#play").classList.toggle("pictured", Boolean(photo));
  $("#photo").hidden = $("#explain").hidden = !photo;
  $("#name").textContent = game.name;
  $("#variant").value = game.variant;
  $("#undo").disabled = !past.length;
  $("#redo").disabled = !future.length;
  label(
    "#hint",
    answer?.question === "hint" &&
      answer.depth < 3 &&
      !mistakes.length &&
      answer.record.steps.length
      ? "Tell me more"
      : "Hint",
  );
  $("#solve").classList.toggle("showing", answer?.question === "solve");
  label("#solve", answer?.question === "solve" ? "Hide" : "Solve");
  label("#rate", rating ? `${rating.level} ${rating.rating.toFixed(1)}` : "Difficulty");
}

function gameChanged(before) {
  coach.gameChanged(before);
  if (game?.id !== before?.id) {
    savePhoto(game?.id, game && photoOf(game));
    usePen(/\d/.test(game?.givens) ? "entry" : "given");
    select(null);
  }
  draw();
}

export function buildPlay() {
  buildBoard(() => {
    coach.selectionChanged();
    draw();
  });
  coach.onAnswer(draw);
  for (const name of ["check", "hint", "reveal", "solve", "rate"])
    $(`#${name}`).onclick = coach[name];
  $("#export").onclick = () => offerExports(coach.verdict);
  $("#explain").onclick = () => explain(photoOf(game));
  $("#adjust").onclick = adjustCorners;
  $("#variant").onchange = ({ target }) => play({ ...game, variant: target.value });
  $("#photo canvas").onclick = (event) => select(cellAt(photoOf(game), event), { focus: true });
  watch(gameChanged);
  gameChanged(null);
}
