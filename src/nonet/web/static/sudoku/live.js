// The live camera. While a grid is in view, each frame is shown together with the answer about
// that very frame, so the digits never swim against the page.

import { $, element, sentence, socket } from "../common.js";
import { borderOf, drawFilm, drawLines, film } from "./canvas.js";

const LONG_SIDE = 960; // pixels of a frame as sent
const MOST_IN_FLIGHT = 3; // one being encoded, one on its way and one being read; more only add delay

const DENIED = [
  "The camera is blocked",
  "Allow this site to use it, in the browser's settings or beside the address, and try again.",
];
const MISSING = ["No camera was found", "Connect one, or close this and choose a photo instead."];
const TOO_OLD = [
  "This browser cannot show live video here",
  "Update it, or close this and take a photo instead.",
];
const FAULTS = {
  NotAllowedError: DENIED,
  SecurityError: DENIED,
  NotFoundError: MISSING,
  OverconstrainedError: MISSING,
  NotReadableError: [
    "The camera is busy",
    "Close any other program that is using it, and try again.",
  ],
};

const dialog = $("#live");
const [video, canvas, cameras, fault, status] = [
  "video",
  "canvas",
  "select",
  ".fault",
  "footer p",
].map((part) => $(part, dialog));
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
  taken = 0;
  answered = 0;
  sent = []; // the frames with no answer yet: {jpeg, bitmap}
  encoder = new Worker(new URL("encoder.js", import.meta.url));
  replies = Promise.resolve();

  constructor(stream, onFrozen) {
    Object.assign(this, { stream, onFrozen, socket: socket("/app/live") });
    this.socket.onopen = () => this.socket.send(mode());
    // In turn, since a new drawing takes a moment to decode.
    this.socket.onmessage = ({ data }) =>
      (this.replies = this.replies.then(() => this.receive(JSON.parse(data))));
    this.socket.onclose = ({ reason }) =>
      fail(
        "The connection was lost",
        sentence(reason || "Is nonet still running on the computer?"),
      );
    this.encoder.onmessage = ({ data }) => {
      this.sent.push(data);
      this.socket.send(data.jpeg);
    };
    this.encoder.onerror = () => fail(...TOO_OLD);
    stream.getVideoTracks()[0].onended = () =>
      fail("The camera stopped", "It may have been unplugged.");
    this.awaitFrame();
  }

  stop() {
    video.cancelVideoFrameCallback(this.request);
    this.encoder.terminate();
    this.socket.onclose = this.socket.onmessage = this.encoder.onmessage = null;
    if (this.socket.readyState === WebSocket.CONNECTING)
      this.socket.onopen = () => this.socket.close();
    else this.socket.close();
    for (const track of this.stream.getTracks()) track.stop();
  }

  tell(word) {
    if (this.socket.readyState === WebSocket.OPEN) this.socket.send(word);
  }

  awaitFrame() {
    this.request = video.requestVideoFrameCallback(() => {
      this.awaitFrame();
      if (this.socket.readyState !== WebSocket.OPEN || this.taken - this.answered >= MOST_IN_FLIGHT)
        return;
      const scale = Math.min(1, LONG_SIDE / Math.max(video.videoWidth, video.videoHeight));
      const [width, height] = [video.videoWidth, video.videoHeight].map((side) =>
        Math.round(scale * side),
      );
      const frame = new VideoFrame(video);
      this.encoder.postMessage({ frame, width, height }, [frame]);
      this.taken++;
    });
  }

  async receive(reply) {
    if (reply.frozen)
      return session === this && this.onFrozen(reply.frozen, new Blob([this.shown.jpeg]));
    if (reply.record) this.told = { ...reply, sheet: await film(reply.drawing) };
    if (session !== this) return;
    for (; this.answered < reply.frame; this.answered++) {
      this.shown?.bitmap.close();
      this.shown = this.sent.shift();
    }
    $("#freeze").disabled = Boolean(reply.error);
    const isCurrent = this.told?.mode === mode(); // or a solution would outlast its mode
    if (reply.error) say(sentence(reply.error));
    else if (isCurrent) say(wording(this.told.record));
    canvas.hidden = !reply.lattice;
    if (reply.lattice) this.draw(reply.lattice, isCurrent);
  }

  draw(lattice, withAnswer) {
    const { width, height } = this.shown.bitmap;
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    const pen = canvas.getContext("2d", { alpha: false });
    pen.drawImage(this.shown.bitmap, 0, 0);
    drawLines(
      pen,
      lattice,
      borderOf(lattice),
      this.told.record.status === "solved" ? "#3552e0" : "#ffc94d",
      0.09,
    );
    if (withAnswer && mode() !== "read") drawFilm(pen, this.told.sheet, lattice);
  }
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
    return fail(
      "This address cannot use a camera",
      "Browsers allow one only on localhost or HTTPS. Start nonet with: nonet serve --lan",
    );
  }
  if (!window.VideoFrame || !video.requestVideoFrameCallback) return fail(...TOO_OLD);
  say("Starting the camera…");
  const which = deviceId ? { deviceId: { exact: deviceId } } : { facingMode: "environment" };
  try {
    const stream = await navigator.mediaDevices.getUserMedia({
      video: { ...which, width: LONG_SIDE, height: (LONG_SIDE * 9) / 16, frameRate: 30 },
    });
    if (mine !== attempt) return stream.getTracks().forEach((track) => track.stop());
    video.srcObject = stream;
    session = new Session(stream, onFrozen);
    await video.play();
    await listCameras(stream.getVideoTracks()[0].getSettings().deviceId);
  } catch (error) {
    if (mine === attempt)
      fail(
        ...(FAULTS[error.name] ?? [
          "The camera did not start",
          sentence(error.message || error.name),
        ]),
      );
  }
}

async function listCameras(current) {
  const devices = (await navigator.mediaDevices.enumerateDevices()).filter(
    ({ kind }) => kind === "videoinput",
  );
  cameras.replaceChildren(
    ...devices.map(({ deviceId, label }, i) =>
      element(
        "option",
        { value: deviceId, selected: deviceId === current },
        label || `Camera ${i + 1}`,
      ),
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
