// From a file, text or a frozen frame to a game; and the choice among a file's grids.

import { $, element, post, sentence, toast } from "../common.js";
import { drawThumbnail } from "./canvas.js";
import { askForCorners } from "./corners.js";
import { game, newGame, play, watch } from "./game.js";
import { attach, photoOf } from "./photo.js";

const MAX_UPLOAD_BYTES = 50e6; // the server refuses more, but a browser may hide its reason

// The latest file and its grids, each {record, game}. It is sent again for another page, or
// for new corners, since the server keeps nothing.
let source = { file: null, name: "", grids: [] };
let latest = 0;

/** The server's answer, or null if a later request has overtaken it. */
async function look(path, file) {
  if (file.size > MAX_UPLOAD_BYTES) throw new Error("The file is over 50 MB, the limit.");
  const mine = ++latest;
  $("#busy").textContent = "Reading…";
  try {
    const sight = await post(path, file);
    return mine === latest ? sight : null;
  } catch (error) {
    throw new Error(sentence(error.message));
  } finally {
    if (mine === latest) $("#busy").textContent = "";
  }
}

function lookAgain(file, page, corners = []) {
  const query = new URLSearchParams(corners.flat().map((pixel) => ["corner", pixel.toFixed(1)]));
  if (page) query.set("page", page);
  return look(`/app/look-again?${query}`, file);
}

function gridOf(name, record, picture) {
  const grid = { record, game: newGame(name, record) };
  if (record.flat) illustrate(grid, record, picture);
  return grid;
}

function illustrate(grid, { lattice, flat, confidence, givens, entries }, picture) {
  const digits = [...givens].map((digit, cell) => (digit === "." ? entries[cell] : digit));
  attach(grid.game, { ...picture, lattice, flat, confidence, digits });
}

function begin(file, name, grids) {
  source = { file, name, grids };
  const buttons = grids.map((grid, i) => {
    const label = grid.record.page ? `${i + 1} · p. ${grid.record.page}` : `Grid ${i + 1}`;
    const thumbnail = drawThumbnail(element("canvas", { "aria-hidden": "true" }), grid.game);
    return element(
      "button",
      { onclick: () => pick(grid).catch((e) => toast(e.message)) },
      thumbnail,
      label,
    );
  });
  $("#picker").replaceChildren(...buttons);
  play(grids[0].game);
  location.hash = "";
}

async function pick(grid) {
  const { page } = grid.record;
  if (page && !photoOf(grid.game)) {
    const neighbours = source.grids.filter(({ record }) => record.page === page);
    const sight = await lookAgain(source.file, page);
    if (!sight) return;
    for (const record of sight.grids) {
      const same = neighbours.find((other) => `${other.record.corners}` === `${record.corners}`);
      if (same) illustrate(same, record, sight.photo);
    }
  }
  play(grid.game);
}

const current = () => source.grids.find((grid) => grid.game.id === game?.id);

watch(() => {
  const grid = current();
  if (grid) grid.game = game; // so that each grid keeps its own work
  $("#picker").hidden = !grid || source.grids.length < 2;
  $("#adjust").hidden = !grid?.record.lattice;
  source.grids.forEach((other, i) => ($("#picker").children[i].ariaCurrent = other === grid));
});

/** `place` turns the grid at the corners into the file's list of grids. */
function mark(file, name, picture, { page, corners }, place = (grid) => [grid]) {
  askForCorners(picture, corners, async (marked) => {
    const sight = await lookAgain(file, page, marked);
    if (!sight) return;
    const [record] = sight.grids;
    if (!record.givens) throw new Error(sentence(record.message));
    const grid = gridOf(name, { ...record, page }, sight.photo);
    begin(file, name, place(grid));
  });
}

/** A grid that was missed joins the others, in front. */
export function adjustCorners() {
  const { file, name, grids } = source;
  mark(file, name, photoOf(game), current().record, (grid) =>
    grids.length > 1 ? [grid, ...grids] : [grid],
  );
}

/** Put what the server saw on the board. Throws if there is nothing to put. */
export function receive({ grids, photo }, file, name) {
  const found = grids.filter((record) => record.givens);
  const fault = grids.find((record) => !record.givens);
  if (found.length) {
    begin(
      file,
      name,
      found.map((record) => gridOf(name, record, photo)),
    );
    if (fault)
      toast(
        `${grids.length - found.length} of ${grids.length} could not be read: ${fault.message}`,
      );
  } else if (photo && fault.status !== "error") mark(file, name, photo, {});
  else throw new Error(sentence(fault.message));
}

export async function scan(file, name) {
  const sight = await look("/app/look", file);
  if (sight) receive(sight, file, name);
}
