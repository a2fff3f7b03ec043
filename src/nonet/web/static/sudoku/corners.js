// Four handles to drag onto a grid that was not found.

import { $, element, icon } from "../common.js";

const NAMES = ["Top left", "Top right", "Bottom right", "Bottom left"];
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const START = [
  [0.15, 0.15],
  [0.85, 0.15],
  [0.85, 0.85],
  [0.15, 0.85],
];

const dialog = $("#corners");
const stage = $(".stage", dialog);
let places; // as shares of the picture's width and height

function move(corner, place) {
  const [x, y] = (places[corner] = place.map((share) => Math.min(Math.max(share, 0), 1)));
  Object.assign(handles[corner].style, { left: `${100 * x}%`, top: `${100 * y}%` });
  handles[corner].ariaLabel =
    `${NAMES[corner]} corner, ${Math.round(100 * x)}% across, ${Math.round(100 * y)}% down`;
  $("polygon", dialog).setAttribute("points", places.join(" "));
}

const handles = NAMES.map((_, corner) =>
  element("button", {
    class: "handle",
    onpointerdown: ({ target, pointerId }) => target.setPointerCapture(pointerId),
    onpointermove({ target, pointerId, clientX, clientY }) {
      if (!target.hasPointerCapture(pointerId)) return;
      const { left, top, width, height } = stage.getBoundingClientRect();
      move(corner, [(clientX - left) / width, (clientY - top) / height]);
    },
    onkeydown(event) {
      if (!(event.key in STEPS)) return;
      const stride = event.shiftKey ? 0.05 : 0.005;
      move(
        corner,
        places[corner].map((share, axis) => share + stride * STEPS[event.key][axis]),
      );
      event.preventDefault();
    },
  }),
);
stage.append(...handles);

function advise(text, tone) {
  $(".notice", dialog).className = `notice ${tone}`;
  $(".notice", dialog).replaceChildren(icon(tone ? "warning" : "corners"), text);
}

/** `read` is given the corners in pixels, and throws if there is nothing at them. */
export function askForCorners({ url, width, height }, corners, read) {
  $("img", dialog).src = url;
  stage.style.setProperty("--shape", width / height);
  places = corners?.map(([x, y]) => [x / width, y / height]) ?? [...START];
  places.forEach((place, corner) => move(corner, place));
  const how = "Drag each ring onto a corner of the grid.";
  advise(corners ? how : `No grid was found. ${how}`, corners ? "" : "warn");
  $(".primary", dialog).onclick = () =>
    read(places.map(([x, y]) => [x * width, y * height])).then(
      () => dialog.close(),
      (error) => advise(error.message, "bad"),
    );
  dialog.showModal();
}
