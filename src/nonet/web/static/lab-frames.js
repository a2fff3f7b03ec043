// What the lab's parts share: above all, the 28x28 frames that the server sends in base64.

import { element, toast } from "./common.js";

export const report = (error) => toast(error.message);

const asInk = (value) => [value, value, value, 255];

/** Weights: 128 is zero, and shows the page through. */
export function asWeight(value) {
  return [...(value >= 128 ? [70, 110, 255] : [245, 130, 30]), 2.4 * Math.abs(value - 128)];
}

/** No frame leaves the canvas empty. */
export function paint(canvas, frame, colour = asInk) {
  const image = new ImageData(28, 28);
  [...atob(frame ?? "")].forEach((byte, at) => image.data.set(colour(byte.charCodeAt()), 4 * at));
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

export function tile(frame, colour) {
  return paint(element("canvas", { class: "frame", width: 28, height: 28 }), frame, colour);
}

/** Rounded down, so that nothing looks certain that is not. */
export const percent = (share, places = 0) =>
  `${(Math.floor(share * 10 ** (places + 2) + 1e-6) / 10 ** places).toFixed(places)}%`;
