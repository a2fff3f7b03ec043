// The picture beside the board, a cell's crop, and how the reader saw it.
// A photo is {url, width, height, lattice, flat, confidence, digits}.

import { $, element } from "../common.js";
import { drawFilm, drawLines, film, linesOf, loaded, middle, quad } from "./canvas.js";
import { nameOf } from "./game.js";
import { loadPhoto } from "./storage.js";

const FLAT_MARGIN = 0.25; // cells, around the flattened board
const SURE = 0.9;

const canvas = $("#photo canvas");
const photos = new Map(); // by game
const images = new WeakMap();
let latest = { svg: null, sheet: null };
let turn = 0;

export const attach = (game, photo) => photos.set(game.id, photo);

export function photoOf(game) {
  if (!photos.has(game.id)) attach(game, loadPhoto(game.id));
  return photos.get(game.id);
}

function imagesOf(photo) {
  if (!images.has(photo)) images.set(photo, Promise.all([loaded(photo.url), loaded(photo.flat)]));
  return images.get(photo);
}

/** Fill a square canvas with the grid's surroundings, upright, and leave the pen in its pixels. */
function frame(target, photo, image) {
  const [xs, ys] = [0, 1].map((axis) => photo.lattice.flat().map((point) => point[axis]));
  const extents = [xs, ys].map((values) => [Math.min(...values), Math.max(...values)]);
  const span = Math.max(...extents.map(([low, high]) => high - low));
  const side = Math.max(span, Math.min(1.14 * span, photo.width, photo.height));
  const [x, y] = extents.map(([low, high], axis) => {
    const length = [photo.width, photo.height][axis];
    return side > length
      ? length / 2
      : Math.min(Math.max((low + high) / 2, side / 2), length - side / 2);
  });
  const [a, b] = quad(photo.lattice, 0, 0, 9);
  const quarters = Math.round(Math.atan2(b[1] - a[1], b[0] - a[0]) / (Math.PI / 2));
  const pen = target.getContext("2d");
  pen.reset();
  pen.translate(target.width / 2, target.height / 2);
  pen.rotate((-quarters * Math.PI) / 2);
  pen.scale(target.width / side, target.width / side);
  pen.translate(-x, -y);
  pen.drawImage(image, 0, 0, photo.width, photo.height);
  return pen;
}

const cellQuad = (photo, cell) => quad(photo.lattice, Math.floor(cell / 9), cell % 9);

async function paint(target, photo, svg, { cell = null, isCurrent = () => true } = {}) {
  if (svg !== latest.svg) latest = { svg, sheet: svg && film(svg) };
  const [[image], sheet] = await Promise.all([imagesOf(photo), latest.sheet]);
  if (!isCurrent()) return null;
  const pen = frame(target, photo, image);
  if (cell !== null) {
    const outline = [[...cellQuad(photo, cell), cellQuad(photo, cell)[0]]];
    drawLines(pen, photo.lattice, outline, "#fff", 0.11);
    drawLines(pen, photo.lattice, outline, "#3552e0", 0.06);
  }
  if (sheet) drawFilm(pen, sheet, photo.lattice);
  return pen;
}

export async function drawPhoto(photo, svg, cell) {
  const mine = ++turn;
  const pen = await paint(canvas, photo, svg, { cell, isCurrent: () => mine === turn });
  if (!pen || cell === null) return;
  const [, flat] = await imagesOf(photo);
  const pitch = flat.width / (9 + 2 * FLAT_MARGIN);
  const [left, top] = [cell % 9, Math.floor(cell / 9)].map((i) => (i + FLAT_MARGIN - 0.1) * pitch);
  const crop = $("#crop");
  crop
    .getContext("2d")
    .drawImage(flat, left, top, 1.2 * pitch, 1.2 * pitch, 0, 0, crop.width, crop.height);
  crop.ariaLabel = `${nameOf(cell)} in your picture`;
}

/** The photo as it is shown, less the selection. */
export async function photoFile(photo) {
  const pen = await paint(element("canvas", { width: 1200, height: 1200 }), photo, latest.svg);
  return new Promise((done) => pen.canvas.toBlob(done, "image/jpeg", 0.9));
}

/** The cell nearest to a click on the photo. */
export function cellAt(photo, { offsetX, offsetY }) {
  const scale = canvas.width / canvas.clientWidth;
  const { x, y } = new DOMPoint(offsetX * scale, offsetY * scale).matrixTransform(
    canvas.getContext("2d").getTransform().inverse(),
  );
  const distances = photo.confidence.map((_, cell) => {
    const [across, down] = middle(cellQuad(photo, cell));
    return Math.hypot(across - x, down - y);
  });
  return distances.indexOf(Math.min(...distances));
}

export async function explain(photo) {
  const pen = await paint($("#insight canvas"), photo, null);
  const { lattice } = photo;
  drawLines(pen, lattice, linesOf(lattice), "#00e0ff", 0.035);
  drawLines(
    pen,
    lattice,
    lattice.flat().map((point) => [point, point]),
    "#0b1a66",
    0.2,
  );
  drawLines(
    pen,
    lattice,
    lattice.flat().map((point) => [point, point]),
    "#ffe14d",
    0.13,
  );
  $("#insight img").src = photo.flat;
  const cells = photo.confidence.map((confidence, cell) =>
    element(
      "td",
      { class: confidence < SURE && "low" },
      element("b", {}, photo.digits[cell].replace(".", "·")),
      ` ${Math.floor(100 * confidence)}%`,
    ),
  );
  const rows = lattice
    .slice(1)
    .map((_, row) => element("tr", {}, ...cells.slice(9 * row, 9 * row + 9)));
  $("#insight table").replaceChildren(...rows);
  $("#insight").showModal();
}
