// A worker. Each camera frame comes back as a JPEG to send, and as a bitmap to show.
// On the page's own thread this work would make it miss frames.

const pen = new OffscreenCanvas(1, 1).getContext("2d", { alpha: false });
let queue = Promise.resolve();

async function encode({ frame, width, height }) {
  Object.assign(pen.canvas, { width, height });
  pen.drawImage(frame, 0, 0, width, height);
  frame.close();
  const jpeg = await (
    await pen.canvas.convertToBlob({ type: "image/jpeg", quality: 0.8 })
  ).arrayBuffer();
  const bitmap = pen.canvas.transferToImageBitmap();
  postMessage({ jpeg, bitmap }, [jpeg, bitmap]);
}

onmessage = ({ data }) => (queue = queue.then(() => encode(data)).catch(reportError));
