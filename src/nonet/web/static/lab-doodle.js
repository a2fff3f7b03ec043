// Doodle: the pad, and what either network makes of it.

import { $, $$, element, post, request, sentence } from "./common.js";
import { paint, percent, report } from "./lab-frames.js";

const pad = $("#pad");
const pen = pad.getContext("2d");
const [shipped, yours] = $$("[name=reader]");
const rows = Array.from({ length: 10 }, (_, digit) =>
  element("li", {}, element("span", {}, `${digit}`), element("i"), element("span")),
);
$("#chances").append(...rows);

function show({ digit, probabilities, frame, message }) {
  const excuse = $("#prompt").hidden && message ? sentence(message.split(":")[0]) : "";
  paint($("#seen"), frame);
  $("#digit").value = digit ?? "";
  $("#certainty").textContent = digit === null ? excuse : `${percent(probabilities[digit], 1)} sure`;
  rows.forEach((row, at) => {
    row.classList.toggle("best", at === digit);
    row.style.setProperty("--chance", percent(probabilities?.[at] ?? 0, 1));
    row.lastChild.textContent = probabilities ? percent(probabilities[at]) : "";
  });
}

/** Calls `changed` as the ink grows. The pad stays clear where there is none. */
function followPointer(changed) {
  let last = null;
  const drawTo = ({ clientX, clientY }) => {
    const { left, top, width } = pad.getBoundingClientRect();
    const point = [clientX - left, clientY - top].map((offset) => (offset * pad.width) / width);
    Object.assign(pen, { lineWidth: $("#pen").valueAsNumber, lineCap: "round" });
    pen.beginPath();
    pen.moveTo(...(last ?? point));
    pen.lineTo(point[0], point[1] + 0.01); // a line of no length leaves no dot
    pen.stroke();
    last = point;
    changed();
  };
  pad.onpointerdown = (event) => {
    if (event.button || !event.isPrimary) return;
    pad.setPointerCapture(event.pointerId);
    $("#prompt").hidden = true;
    drawTo(event);
  };
  pad.onpointermove = (event) => last && event.isPrimary && drawTo(event);
  pad.onlostpointercapture = () => (last = null);
  $("#clear").onclick = () => {
    pen.clearRect(0, 0, pad.width, pad.height);
    $("#prompt").hidden = false;
    changed();
  };
}

/** Returns a function to call once MNIST is there. */
export function setUpDoodle(network) {
  let [busy, stale, hasData] = [false, false, false];
  let [latest, compared] = [null, null]; // the shipped network's verdict; the real digit on show

  async function compareWith(digit) {
    if (!hasData || digit === null || digit === compared) return;
    compared = digit;
    paint($("#real"), (await (await request(`/api/digits/sample?digit=${digit}`)).json()).frame);
  }

  async function judge() {
    const judged = latest;
    const own = yours.checked && judged.frame ? await network.read(judged.frame) : {};
    if (judged !== latest) return;
    const verdict = { ...judged, ...own };
    show(verdict);
    await compareWith(verdict.digit);
  }

  async function read() {
    const picture = await new Promise((resolve) => pad.toBlob(resolve));
    const query = new URLSearchParams({ centre: $("#centre").checked, blur: $("#blur").checked });
    latest = await post(`/api/digits/doodle?${query}`, picture);
    await judge();
  }

  /** One reading at a time, and always a last one of the finished drawing. */
  async function refresh() {
    stale = true;
    if (busy) return;
    $(".reading").ariaBusy = busy = true;
    while (stale) {
      stale = false;
      await read().catch(report);
    }
    $(".reading").ariaBusy = busy = false;
  }

  followPointer(refresh);
  for (const input of [shipped, yours, $("#centre"), $("#blur")]) input.onchange = refresh;
  network.addEventListener("change", () => {
    yours.disabled = false;
    if (yours.checked && latest) judge().catch(report);
  });
  network.addEventListener("lost", () => {
    shipped.checked = yours.disabled = true;
    if (latest) show(latest);
  });
  return () => {
    hasData = true;
    const digit = $("#digit").value;
    return compareWith(digit === "" ? 3 : Number(digit));
  };
}
