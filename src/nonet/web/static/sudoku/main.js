// The ways in, and which screen is showing. The address holds that, so Back works.

import { $, $$, element, icon, request, toast } from "../common.js";
import { drawThumbnail } from "./canvas.js";
import { forget, game, newGame, play, watch } from "./game.js";
import { closeLive, openLive } from "./live.js";
import { buildPlay } from "./play.js";
import { receive, scan } from "./scan.js";

function complain(notice, error) {
  notice.replaceChildren(icon("warning"), error.message);
  notice.hidden = false;
}

function open(file, name) {
  $("#trouble").hidden = true;
  scan(file, name).catch((error) => {
    if ($("#home").hidden) toast(`${name}: ${error.message}`);
    else complain($("#trouble"), new Error(`${name}: ${error.message}`));
  });
}

/** From a drop or a paste. */
function accept(event, transfer) {
  if (event.target.closest?.("textarea") && !transfer.files.length) return;
  event.preventDefault();
  const [file] = transfer.files;
  const text = transfer.getData("text/plain");
  if (!file && !text.trim()) return;
  for (const sheet of $$("dialog.sheet")) sheet.close();
  if (transfer.files.length > 1) toast("One file at a time: reading the first.");
  open(file ?? new Blob([text]), file?.name ?? "Pasted text");
}

function showScreen() {
  const screen = location.hash === "#new" || location.hash === "#live" || !game ? "#home" : "#play";
  const changed = $(screen).hidden;
  for (const section of $$("main > section")) section.hidden = !section.matches(screen);
  if (changed) {
    scrollTo(0, 0);
    $(`${screen} h1`).focus({ preventScroll: true });
  }
  $("#resume").hidden = !game;
  if (game) {
    drawThumbnail($("#resume canvas"), game);
    $("#resume span").textContent = game.name;
  }
}

function route() {
  showScreen();
  if (location.hash !== "#live") return closeLive();
  openLive((sight, frame) => {
    leaveLive();
    receive(sight, frame, "Camera");
  });
}

function leaveLive() {
  history.replaceState(null, "", "#new");
  closeLive();
}

for (const holder of $$("[data-icon]")) holder.prepend(icon(holder.dataset.icon));
for (const sheet of $$("dialog.sheet")) {
  const onclick = () => sheet.close();
  $("header", sheet).append(
    element("button", { class: "plain", "aria-label": "Close", onclick }, icon("close")),
  );
  sheet.onpointerdown = ({ target }) => target === sheet && sheet.close(); // its backdrop
}

$("#go-live").onclick = () => (location.hash = "#live");
$("#live header button").onclick = $("#live").oncancel = leaveLive;
$("#take").onclick = () => $("#snapshot").click();
$("#choose").onclick = () => $("#file").click();
$("#file").onchange = $("#snapshot").onchange = ({ target }) => {
  if (target.files.length) open(target.files[0], target.files[0].name);
  target.value = ""; // so that the same file can be chosen again
};
$("#paste").onclick = () => {
  $("#pasting .notice").hidden = true;
  $("#pasting").showModal();
};
$("#pasting form").onsubmit = (event) => {
  event.preventDefault();
  scan(new Blob([$("#pasting textarea").value]), "Pasted text").then(
    () => $("#pasting").close(),
    (error) => complain($("#pasting .notice"), error),
  );
};
$("#blank").onclick = () => {
  play(newGame("Your puzzle"));
  location.hash = "";
};
$("#forget").onclick = () => confirm("Forget this puzzle, and your work on it?") && forget();
for (const button of $$(".examples button")) {
  button.onclick = () =>
    request($("img", button).src)
      .then(async (response) => open(await response.blob(), button.textContent))
      .catch((error) => complain($("#trouble"), error));
}

addEventListener("paste", (event) => accept(event, event.clipboardData));
addEventListener("drop", (event) => accept(event, event.dataTransfer));
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("hashchange", route);

$("#adjust").hidden = true;
buildPlay();
watch(showScreen);
route();
