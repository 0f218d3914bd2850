// The worker in which Python runs. The page hands it the runtime's files as they arrive, and then
// Panel's patches go both ways. A helper (helpers.js) runs this script too, without Panel.
import { bootPython } from "./python.js";

const deliveries = new Map();
let session, helpers, cores;

async function start({ files, catalogue, figures, lock, spareCores }) {
  // The page is handed this lock when the worker dies, however that happens.
  navigator.locks
    ?.request(lock, () => new Promise(() => postMessage({ type: "locked" })))
    .catch(() => {});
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
  // Nearly all that importing makes is kept, so looking for garbage in it only slows the start.
  pyodide.runPython("import gc; gc.disable()");
  session = pyodide.pyimport("app.browser").start(catalogue, figures);
  pyodide.runPython("gc.freeze(); gc.enable()");
  if (spareCores)
    helpers = pyodide
      .pyimport("app.browser")
      .share_work(spareCores, (helper, task) =>
        postMessage({ type: "task", helper, task: task.toJs() }),
      );
  postMessage({ type: "document", json: session.describe() });
}

async function startAsHelper({ files }) {
  return (await bootPython(files)).pyimport("app.cores");
}

function fail(error) {
  // A Python traceback ends with its cause.
  const { isUnsupported } = error; // which the page puts in the reader's language
  const { message = error } = isUnsupported ? error.cause : error;
  postMessage({ type: "failed", isUnsupported, cause: String(message).trim().split("\n").pop() });
  console.warn(error);
}

self.onmessage = async ({ data }) => {
  try {
    if (data.type === "start") await start(data);
    else if (data.type === "file") deliveries.get(data.url)(data.bytes);
    else if (data.type === "help") await (cores = startAsHelper(data));
    else if (data.type === "task") {
      const answer = (await cores).measure(data.task);
      postMessage({ type: "answer", answer: answer.toJs() });
      answer.destroy();
    } else if (data.type === "answer") helpers.receive(data.helper, data.answer);
    else if (data.type === "link") session.link((patch) => postMessage({ type: "patch", patch }));
    else session.receive(data.patch);
  } catch (error) {
    fail(error);
  }
};
