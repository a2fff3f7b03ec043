// The visitor's own network. It lives in the server for as long as this connection does.

import { socket } from "./common.js";

/** Fires "change" when its weights do, and "lost" when the connection takes them with it. */
export class Network extends EventTarget {
  state = null;
  #opened = null;
  #waiting = [];

  #open() {
    const line = socket("/api/digits/live");
    line.onmessage = ({ data }) => {
      const answer = data instanceof Blob ? data : JSON.parse(data);
      const { resolve, reject } = this.#waiting.shift();
      if (answer.detail) reject(new Error(answer.detail));
      else resolve(answer);
    };
    line.onclose = ({ reason }) => {
      const error = new Error(reason || "the connection to nonet was lost, and your network with it");
      this.#opened = this.state = null;
      for (const { reject } of this.#waiting.splice(0)) reject(error);
      this.dispatchEvent(new Event("lost"));
    };
    return new Promise((resolve) => (line.onopen = () => resolve(line)));
  }

  /** Answers come back in the order asked. */
  #ask(message) {
    this.#opened ??= this.#open();
    this.#opened.then((line) => line.send(message instanceof Blob ? message : JSON.stringify(message)));
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  async #change(message) {
    this.state = await this.#ask(message);
    this.dispatchEvent(new Event("change"));
  }

  begin = (hidden, start) => this.#change({ do: "begin", hidden, start });
  learn = (examples, rate) => this.#change({ do: "learn", examples, rate });
  restore = (file) => this.#change(file);
  read = (frame) => this.#ask({ do: "read", frame });
  save = () => this.#ask({ do: "save" });
}
