// Fetches Python for the workbench, and keeps one worker of it (sandbox.js) ready.
import { config } from "../base/config.js";
import { html, setText } from "../base/dom.js";
import { keepOffline, siteBytes } from "../runtime/offline.js";
import { gettext } from "../base/words.js";

const { files, sizes } = config.site;
const arrived = {};

function setRuntime(state, words) {
  html.dataset.state = state;
  setText(document.getElementById("runtime-words"), words);
  document.getElementById("runtime-progress").hidden = state !== "loading";
}

// The checked bytes of one of the page's files, counted on the line under the title.
export function fetchCounted(file) {
  const sum = (bytes) => Object.values(bytes).reduce((a, b) => a + b, 0);
  const megabytes = (bytes) => Math.round(sum(bytes) / 1e5) / 10;
  return siteBytes(file, (share) => {
    arrived[file.url] = share * sizes[file.url];
    if (html.dataset.state !== "loading") return;
    document.getElementById("runtime-progress").value = sum(arrived) / sum(sizes);
    setRuntime(
      "loading",
      gettext("Fetching Python: {done} of {total} MB", {
        done: megabytes(arrived),
        total: megabytes(sizes),
      }),
    );
  });
}

export class StudentPython {
  // `onMessage` gets all that the worker says once it is ready. `onFailure` gets why it can't start.
  constructor(onMessage, onFailure) {
    Object.assign(this, { onMessage, onFailure, waiting: null });
  }

  async start(alongside) {
    setRuntime("loading", gettext("Fetching Python…"));
    try {
      if (typeof WebAssembly !== "object")
        throw new Error(gettext("This browser has no WebAssembly, or has it turned off."));
      const needed = [
        files.worker,
        files.loader,
        files.emscripten,
        files.wasm,
        files.stdlib,
        ...files.archives,
      ];
      const [, script, loader, emscripten, wasm, stdlib, ...archives] = await Promise.all([
        alongside,
        ...needed.map(fetchCounted),
      ]);
      this.address = `data:text/javascript;charset=utf-8,${encodeURIComponent(new TextDecoder().decode(script))}`;
      this.files = { loader, emscripten, wasm, stdlib, archives, lock: files.lock };
      this.restart();
    } catch (error) {
      this.fail(
        navigator.onLine
          ? error.message
          : gettext(
              "You are offline, and the workbench needs a connection the first time that it is opened.",
            ),
      );
    }
  }

  // A busy Python can't be interrupted without headers that static hosts don't send, so it is ended.
  restart() {
    this.worker?.terminate();
    setRuntime("loading", gettext("Starting Python…"));
    const worker = (this.worker = new Worker(this.address, { type: "module" }));
    const hear = (message) => {
      if (worker !== this.worker) return;
      if (html.dataset.state === "ready") this.onMessage(message);
      else if (message.type === "ready") this.becomeReady();
      else this.fail(message.cause);
    };
    worker.onmessage = ({ data }) => hear(data);
    worker.onerror = ({ message }) =>
      hear({
        type: "crashed",
        cause: message ?? gettext("The browser refused to start its worker."),
      });
    worker.postMessage({ files: this.files });
  }

  becomeReady() {
    setRuntime("ready", gettext("Python is running in your browser."));
    if (this.waiting) this.ask(this.waiting);
    keepOffline();
  }

  // A request made before Python is ready waits for it.
  ask(request) {
    this.waiting = html.dataset.state === "ready" ? null : request;
    if (!this.waiting) this.worker.postMessage(request);
  }

  stop() {
    if (this.waiting) this.waiting = null;
    else this.restart();
  }

  fail(cause) {
    this.worker?.terminate();
    this.worker = this.waiting = null;
    setRuntime("failed", gettext("Python is not running."));
    this.onFailure(cause);
  }
}
