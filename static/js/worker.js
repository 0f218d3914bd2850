// The worker in which Python runs. It fetches the runtime, then passes Panel's patches both ways.
import { download, fileStore } from "./download.js";
import { bootPython } from "./python.js";

let session;

async function start({ files, siteRoot, catalogue, figures, lock }) {
  // The page is handed this lock when the worker dies, however that happens.
  navigator.locks?.request(lock, () => new Promise(() => postMessage({ type: "locked" }))).catch(() => {});
  const store = await fileStore(siteRoot);
  const get = (file) => download(file, store, (share) => postMessage({ type: "progress", url: file.url, share }));
  const pyodide = await bootPython({
    loader: get(files.loader),
    emscripten: get(files.emscripten),
    wasm: get(files.wasm),
    stdlib: get(files.stdlib),
    archives: files.archives.map(get),
    lock: files.lock,
  });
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
    else if (data.type === "link") session.link((patch) => postMessage({ type: "patch", patch }));
    else session.receive(data.patch);
  } catch (error) {
    fail(error);
  }
};
