// The digit lab: joins its three parts, and fetches MNIST for the two that need it.

import { $, $$, element, post, request } from "./common.js";
import { setUpDoodle } from "./lab-doodle.js";
import { paint, percent, report } from "./lab-frames.js";
import { Network } from "./lab-network.js";
import { setUpTraining } from "./lab-train.js";

const network = new Network();
const compareDoodle = setUpDoodle(network);
setUpTraining(network);

async function demonstrate() {
  const sample = await (await request("/api/digits/sample")).json();
  const line = (who, { digit, probabilities }) => {
    const outcome = digit === sample.label ? "right" : "wrong";
    const reading = element("b", { class: outcome }, `${digit}, ${outcome}`);
    return element("p", {}, `${who} reads `, reading, ` (${percent(probabilities[digit], 1)})`);
  };
  const lines = [element("p", { class: "muted" }, `An unseen ${sample.label}`), line("nonet's", sample)];
  if (network.state) lines.push(line("Yours", await network.read(sample.frame)));
  paint($("#unseen"), sample.frame);
  $("#verdicts").replaceChildren(...lines);
}

async function openWith({ ready }) {
  for (const offer of $$(".offer")) offer.hidden = ready;
  $("fieldset").disabled = $("#another").disabled = $("#comparison").hidden = !ready;
  if (ready) await Promise.all([demonstrate(), compareDoodle()]);
}

function showDownloading(disabled) {
  const textContent = disabled ? "Downloading…" : "Download";
  for (const button of $$(".offer button")) Object.assign(button, { disabled, textContent });
}

for (const button of $$(".offer button")) {
  button.onclick = async () => {
    showDownloading(true);
    await post("/api/digits/data", {}).then(openWith).catch(report);
    showDownloading(false);
  };
}
$("#another").onclick = () => demonstrate().catch(report);
request("/api/digits/data")
  .then((response) => response.json())
  .then(openWith)
  .catch(report);
