// Train: the controls of the visitor's network, and the view of it as it learns.

import { $, download, element } from "./common.js";
import { asWeight, percent, report, tile } from "./lab-frames.js";

const TICKS = 10; // a second, at most
const EXAMPLES_SHOWN = 12;
const MOST_POINTS = 400;
const MAX_FILE_BYTES = 2_000_000;

const logarithmic = (id) => Number((10 ** $(id).valueAsNumber).toPrecision(2));
const speed = () => Math.round(logarithmic("#speed"));
const rate = () => logarithmic("#rate");
const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

function lesson() {
  const start = $("#start").value;
  if (start === "zero") return "With every weight at zero, no signal passes forward and no blame passes back, so nothing changes.";
  if (start === "constant") return "Nodes that start alike get the same corrections, so the layer acts as one node until rounding errors split it into a few.";
  if ($("#hidden").valueAsNumber < 6) return "So few nodes cannot keep ten kinds of digit apart.";
  if (rate() > 1) return "Steps this large overshoot, and nodes that they silence never recover.";
  if (rate() < 0.02) return "Steps this small are safe, but slow.";
  return "Changing the nodes or the first weights starts afresh. Pick “Yours” under Doodle to test it as it learns.";
}

function showSettings() {
  $("#speed-shown").value = `${speed().toLocaleString("en")}/s`;
  $("#rate-shown").value = rate();
  $("#lesson").textContent = lesson();
}

let history = [];

function show({ seen, accuracy, portraits, examples }) {
  if (!examples) history = []; // a new network, or a restored one
  history.push([seen, accuracy]);
  if (history.length > MOST_POINTS) history = history.filter((_, at) => at % 2 === 0);
  const first = history[0][0];
  const points = history.map(([x, y]) => `${(100 * (x - first)) / (seen - first || 1)},${100 - 100 * y}`);
  $("#curve").setAttribute("points", points.join(" "));
  $("#area").setAttribute("points", examples ? `0,100 ${points.join(" ")} 100,100` : "");
  $("#accuracy").value = percent(accuracy, 1);
  $("#count").textContent = seen.toLocaleString("en");
  $("#portraits").replaceChildren(...portraits.map((frame) => tile(frame, asWeight)));
  const latest = (examples ?? []).map(([frame, label, guess]) =>
    element("div", { class: guess === label ? "right" : "wrong" }, tile(frame), `${guess}`),
  );
  const earlier = examples ? $("#examples").children : [];
  $("#examples").replaceChildren(...[...earlier, ...latest].slice(-EXAMPLES_SHOWN));
}

export function setUpTraining(network) {
  let run = null; // stands for the loop that may go on

  function pause() {
    run = null;
    $("#play").textContent = network.state?.seen ? "Resume" : "Start";
  }

  const reporting = (action) => () =>
    action().catch((error) => {
      pause();
      report(error);
    });

  async function begin() {
    if (!$("#hidden").reportValidity()) return pause();
    await network.begin($("#hidden").valueAsNumber, $("#start").value);
    if (!run) pause();
  }

  async function play() {
    const mine = (run = {});
    $("#play").textContent = "Pause";
    if (!network.state) await begin();
    while (run === mine) {
      const examples = Math.ceil(speed() / TICKS);
      await Promise.all([network.learn(examples, rate()), sleep((1000 * examples) / speed())]);
    }
  }

  async function restore() {
    const [file] = $("#weights").files;
    $("#weights").value = "";
    if (file.size > MAX_FILE_BYTES) throw new Error("this file is too large to be the lab's weights");
    pause();
    await network.restore(file);
    $("#hidden").value = network.state.hidden;
    pause();
  }

  $("#play").onclick = reporting(async () => (run ? pause() : play()));
  $("#restart").onclick = $("#hidden").onchange = $("#start").onchange = reporting(begin);
  $("#save").onclick = reporting(async () => download("nonet-digits.npz", await network.save()));
  $("#restore").onclick = () => $("#weights").click();
  $("#weights").onchange = reporting(restore);
  $(".settings").oninput = showSettings;
  network.addEventListener("change", () => {
    $("#save").disabled = false;
    show(network.state);
  });
  network.addEventListener("lost", () => {
    $("#save").disabled = true;
    pause();
  });
  showSettings();
}
