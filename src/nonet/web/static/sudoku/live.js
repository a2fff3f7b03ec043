// The live camera. While a grid is in view, each frame is shown together with the answer about
// that very frame, so the digits never swim against the page.

import { $, element, sentence, socket } from "../common.js";
import { borderOf, drawFilm, drawLines, film } from "./canvas.js";

const LONG_SIDE = 960; // pixels of a frame as sent
const MOST_IN_FLIGHT = 2; // one being read and one on its way; any more would only add delay

const DENIED = ["The camera is blocked", "Allow this site to use it, in the browser's settings or beside the address, and try again."];
const MISSING = ["No camera was found", "Connect one, or close this and choose a photo instead."];
const FAULTS = {
  NotAllowedError: DENIED,
  SecurityError: DENIED,
  NotFoundError: MISSING,
  OverconstrainedError: MISSING,
  NotReadableError: ["The camera is busy", "Close any other program that is using it, and try again."],
};

const dialog = $("#live");
const [video, canvas, cameras, fault, status] = ["video", "canvas", "select", ".fault", "footer p"].map((part) => $(part, dialog));
const mode = () => $(":checked", $("footer", dialog)).value;
let session = null;

function wording({ status, mistakes, uncertain, remaining, message }) {
  if (status === "no_grid") return "Point the camera at a Sudoku.";
  if (status === "unsure") return "Hold steady…";
  if (status !== "solved") return sentence(message);
  if (mode() === "read") return "Got it. Choose Check or Solve, or freeze it.";
  const wrong = mistakes.length ? `${mistakes.length} wrong: ${mistakes.join(", ")}.` : "";
  if (mode() === "solve") return `Solved. ${wrong}`;
  if (wrong) return wrong;
  if (uncertain.length) return "No clear mistakes; cells marked ? are hard to read.";
  return remaining ? `No mistakes so far. ${remaining} to go.` : "Finished, with every cell right.";
}

function say(text) {
  if (status.textContent !== text) status.textContent = text; // or a screen reader repeats it
}

function fail(title, advice) {
  stopCamera();
  $("h2", fault).textContent = title;
  $("p", fault).textContent = advice;
  fault.hidden = false;
}

/** One stream from a camera, and its conversation with the server. */
class Session {
  sent = 0;
  inFlight = []; // {number, pen, bytes}
  spare = [];
  replies = Promise.resolve();

  constructor(stream, onFrozen) {
    Object.assign(this, { stream, onFrozen, socket: socket("/app/live") });
    this.socket.onopen = () => this.socket.send(mode());
    // In turn, since a new drawing takes a moment to decode.
    this.socket.onmessage = ({ data }) => (this.replies = this.replies.then(() => this.receive(JSON.parse(data))));
    this.socket.onclose = ({ reason }) => fail("The connection was lost", sentence(reason || "Is nonet still running on the computer?"));
    stream.getVideoTracks()[0].onended = () => fail("The camera stopped", "It may have been unplugged.");
    this.awaitFrame();
  }

  stop() {
    video.cancelVideoFrameCallback(this.request);
    this.socket.onclose = this.socket.onmessage = null;
    if (this.socket.readyState === WebSocket.CONNECTING) this.socket.onopen = () => this.socket.close();
    else this.socket.close();
    for (const track of this.stream.getTracks()) track.stop();
  }

  tell(word) {
    if (this.socket.readyState === WebSocket.OPEN) this.socket.send(word);
  }

  awaitFrame() {
    this.request = video.requestVideoFrameCallback(() => {
      this.awaitFrame();
      if (this.socket.readyState === WebSocket.OPEN && this.inFlight.length < MOST_IN_FLIGHT) this.send();
    });
  }

  send() {
    const scale = Math.min(1, LONG_SIDE / Math.max(video.videoWidth, video.videoHeight));
    const pen = this.spare.pop() ?? element("canvas").getContext("2d", { alpha: false, willReadFrequently: true });
    resize(pen.canvas, Math.round(scale * video.videoWidth), Math.round(scale * video.videoHeight));
    pen.drawImage(video, 0, 0, pen.canvas.width, pen.canvas.height);
    // toBlob waits for the page to fall idle, which a page that plays video seldom does.
    const text = atob(pen.canvas.toDataURL("image/jpeg", 0.8).split(",")[1]);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    this.inFlight.push({ number: ++this.sent, pen, bytes });
    this.socket.send(bytes);
  }

  async receive(reply) {
    if (reply.frozen) return this.onFrozen(reply.frozen, new Blob([this.shown.bytes]));
    if (reply.record) {
      this.told = { ...reply, sheet: await film(reply.drawing) };
      if (session !== this) return;
    }
    while (this.inFlight[0]?.number <= reply.frame) {
      this.shown = this.inFlight.shift();
      this.spare.push(this.shown.pen);
    }
    $("#freeze").disabled = Boolean(reply.error);
    const isCurrent = this.told?.mode === mode(); // or a solution would outlast its mode
    if (reply.error) say(sentence(reply.error));
    else if (isCurrent) say(wording(this.told.record));
    canvas.hidden = !reply.lattice;
    if (reply.lattice) this.draw(reply.lattice, isCurrent);
  }

  draw(lattice, withAnswer) {
    const frame = this.shown.pen.canvas;
    resize(canvas, frame.width, frame.height);
    const pen = canvas.getContext("2d", { alpha: false });
    pen.drawImage(frame, 0, 0);
    drawLines(pen, lattice, borderOf(lattice), this.told.record.status === "solved" ? "#3552e0" : "#ffc94d", 0.09);
    if (withAnswer && mode() !== "read") drawFilm(pen, this.told.sheet, lattice);
  }
}

/** Setting a canvas's size clears it, even to the same size. */
function resize(target, width, height) {
  if (target.width !== width || target.height !== height) Object.assign(target, { width, height });
}

let attempt = 0;

function stopCamera() {
  attempt++;
  session?.stop();
  session = video.srcObject = null;
  canvas.hidden = $("#freeze").disabled = true;
  say("");
}

async function startCamera(onFrozen, deviceId) {
  stopCamera();
  const mine = attempt;
  fault.hidden = true;
  if (!navigator.mediaDevices) {
    return fail("This address cannot use a camera", "Browsers allow one only on localhost or HTTPS. Start nonet with: nonet serve --lan");
  }
  say("Starting the camera…");
  const which = deviceId ? { deviceId: { exact: deviceId } } : { facingMode: "environment" };
  try {
    const stream = await navigator.mediaDevices.getUserMedia({ video: { ...which, width: 1280, height: 720, frameRate: 30 } });
    if (mine !== attempt) return stream.getTracks().forEach((track) => track.stop());
    video.srcObject = stream;
    session = new Session(stream, onFrozen);
    await video.play();
    await listCameras(stream.getVideoTracks()[0].getSettings().deviceId);
  } catch (error) {
    if (mine === attempt) fail(...(FAULTS[error.name] ?? ["The camera did not start", sentence(error.message || error.name)]));
  }
}

async function listCameras(current) {
  const devices = (await navigator.mediaDevices.enumerateDevices()).filter(({ kind }) => kind === "videoinput");
  cameras.replaceChildren(
    ...devices.map(({ deviceId, label }, i) =>
      element("option", { value: deviceId, selected: deviceId === current }, label || `Camera ${i + 1}`),
    ),
  );
  cameras.hidden = devices.length < 2;
}

/** `onFrozen` is given what the server saw, and the frame as a file. */
export function openLive(onFrozen) {
  cameras.onchange = () => startCamera(onFrozen, cameras.value);
  $("button", fault).onclick = () => startCamera(onFrozen);
  $("[value=read]", dialog).checked = true;
  dialog.showModal();
  startCamera(onFrozen);
}

export function closeLive() {
  stopCamera();
  dialog.close();
}

$("footer .segments", dialog).onchange = () => session?.tell(mode());
$("#freeze").onclick = () => session.tell("freeze");
