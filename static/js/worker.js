// The worker in which Python runs. The page hands it the runtime's files as they arrive, and then
// Panel's patches go both ways.
import { bootPython } from "./python.js";

const deliveries = new Map();
let session;

async function start({ files, catalogue, figures, lock }) {
  // The page is handed this lock when the worker dies, however that happens.
  navigator.locks?.request(lock, () => new Promise(() => postMessage({ type: "locked" }))).catch(() => {});
  const delivered = ({ url }) => new Promise((resolve) => deliveries.set(url, resolve));
  const pyodide = await bootPython({
    loader: delivered(files.loader),
    emscripten: delivered(files.emscripten),
    wasm: delivered(files.wasm),
    stdlib: delivered(files.stdlib),
    archives: files.archives.map(delivered),
    lock: files.lock,
  });
  deliveries.clear();
  session = pyodide.pyimport("app.browser").start(catalogue, figures);
  postMessage({ type: "document", json: session.describe() });
}

function fail(error) {
  // A Python traceback ends with its cause.
  postMessage({ type: "failed", cause: String(error.message ?? error).trim().split("\n").pop() });
  console.warn(error);
}

self.onmessage = async ({ data }) => {
  try {
    if (data.type === "start") await start(data);
    else if (data.type === "file") deliveries.get(data.url)(data.bytes);
    else if (data.type === "link") session.link((patch) => postMessage({ type: "patch", patch }));
    else session.receive(data.patch);
  } catch (error) {
    fail(error);
  }
};
