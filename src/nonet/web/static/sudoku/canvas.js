// Drawing on pictures. A lattice is 10 rows of 10 points [x, y], in the picture's pixels.

import { element } from "../common.js";

const TILE = 80; // pixels a cell

export async function loaded(url) {
  const image = new Image();
  image.src = url;
  await image.decode();
  return image;
}

/** The server's SVG as a tile for each cell with ink in it. A white halo shows on any page. */
export async function film(svg) {
  const image = await loaded(`data:image/svg+xml,${encodeURIComponent(svg)}`);
  const pen = element("canvas", { width: 9 * TILE, height: 9 * TILE }).getContext("2d", {
    willReadFrequently: true,
  });
  Object.assign(pen, { shadowColor: "white", shadowBlur: 5 });
  pen.drawImage(image, 0, 0, 9 * TILE, 9 * TILE);
  const tiles = Array.from({ length: 81 }, async (_, cell) => {
    const [row, column] = [Math.floor(cell / 9), cell % 9];
    const pixels = pen.getImageData(column * TILE, row * TILE, TILE, TILE);
    return pixels.data.some(Boolean)
      ? [{ row, column, tile: await createImageBitmap(pixels) }]
      : [];
  });
  return (await Promise.all(tiles)).flat();
}

/** The four corners of a block of cells, clockwise. */
export const quad = (lattice, row, column, size = 1) => [
  lattice[row][column],
  lattice[row][column + size],
  lattice[row + size][column + size],
  lattice[row + size][column],
];

export const middle = (points) =>
  [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);

/** Cell by cell, so that it bends with the page. */
export function drawFilm(pen, sheet, lattice) {
  for (const { row, column, tile } of sheet) {
    const [a, b, c, d] = quad(lattice, row, column);
    const across = [0, 1].map((axis) => (b[axis] - a[axis] + c[axis] - d[axis]) / 2);
    const down = [0, 1].map((axis) => (d[axis] - a[axis] + c[axis] - b[axis]) / 2);
    pen.save();
    pen.transform(...across, ...down, ...middle([a, b, c, d]));
    pen.drawImage(tile, -0.5, -0.5, 1, 1);
    pen.restore();
  }
}

/** Lines through points, `width` in cells. */
export function drawLines(pen, lattice, lines, colour, width) {
  const [a, , c] = quad(lattice, 0, 0, 9);
  const pitch = Math.hypot(c[0] - a[0], c[1] - a[1]) / Math.hypot(9, 9);
  Object.assign(pen, {
    strokeStyle: colour,
    lineWidth: width * pitch,
    lineJoin: "round",
    lineCap: "round",
  });
  pen.beginPath();
  for (const line of lines)
    line.forEach((point, i) => (i ? pen.lineTo(...point) : pen.moveTo(...point)));
  pen.stroke();
}

export const linesOf = (lattice) => [
  ...lattice,
  ...lattice.map((_, i) => lattice.map((row) => row[i])),
];
export const borderOf = (lattice) => linesOf(lattice).filter((_, i) => [0, 9].includes(i % 10));

/** A small likeness of a position. */
export function drawThumbnail(canvas, { givens, entries }) {
  canvas.width = canvas.height = 90;
  const pen = canvas.getContext("2d");
  for (let cell = 0; cell < 81; cell++) {
    pen.fillStyle =
      givens[cell] !== "." ? "#5f73e8" : entries[cell] !== "." ? "#5f73e877" : "#8882";
    pen.fillRect(10 * (cell % 9) + 1, 10 * Math.floor(cell / 9) + 1, 8, 8);
  }
  return canvas;
}
