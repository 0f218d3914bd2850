// The worker in which Python runs. It fetches the runtime, then passes Panel's patches both ways.
import { download, fetching, fileName, fileStore } from "./download.js";

const SITE_PACKAGES = "/lib/python3.14/site-packages";
let session;

async function start({ files, siteRoot, catalogue, figures, lock, cache }) {
  fetching.cache = cache;
  // The page is handed this lock when the worker dies, however that happens.
  navigator.locks?.request(lock, () => new Promise(() => postMessage({ type: "locked" }))).catch(() => {});
  const store = await fileStore(siteRoot);
  const get = (file, type) =>
    download(file, store, (share) => postMessage({ type: "progress", url: file.url, share }), type);
  const unzipped = async (file) => {
    const stream = new Blob([await get(file)]).stream().pipeThrough(new DecompressionStream("gzip"));
    return new Uint8Array(await new Response(stream).arrayBuffer().catch(() => damaged(file)));
  };
  const imported = async (file) => {
    await get(file, "javascript");
    return import(file.url);
  };
  const archives = Promise.all(files.archives.map(unzipped));
  archives.catch(fail);
  const [{ loadPyodide }, emscripten, wasm, stdlib] = await Promise.all([
    imported(files.loader),
    imported(files.emscripten),
    get(files.wasm, "wasm"),
    unzipped(files.stdlib),
  ]);
  if (!WebAssembly.validate(wasm)) throw new Error(`This browser can't run ${fileName(files.wasm.url)}.`);

  // Pyodide fetches these two itself, and hangs if that fails. It gets the checked copies.
  self.fetch = async (url) =>
    new Response(String(url).endsWith(".wasm") ? wasm : stdlib, { headers: { "Content-Type": "application/wasm" } });
  const pyodide = await loadPyodide({
    indexURL: new URL(".", files.loader.url).href,
    createPyodideModule: emscripten.default,
    lockFileContents: files.lock,
    stderr: console.warn,
  });
  for (const archive of await archives) unpackTar(archive, pyodide.FS);
  session = pyodide.pyimport("app.browser").start(catalogue, figures);
  postMessage({ type: "document", json: session.describe() });
}

function damaged(file) {
  throw new Error(`${fileName(file.url)} is damaged.`);
}

// Far quicker than Python's tarfile. A 512-byte header gives each file's name and its size in octal.
function unpackTar(tar, FS) {
  const decoder = new TextDecoder();
  const field = (at, length) => decoder.decode(tar.subarray(at, at + length)).split("\0")[0];
  for (let at = 0; tar[at]; ) {
    const path = `${SITE_PACKAGES}/${field(at, 100)}`;
    const size = parseInt(field(at + 124, 12), 8);
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, tar.subarray(at + 512, at + 512 + size), { canOwn: true });
    at += 512 + Math.ceil(size / 512) * 512;
  }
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
