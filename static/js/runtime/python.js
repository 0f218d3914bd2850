// Starts Pyodide in a worker, from bytes alone: it fetches nothing and stores nothing.
import { gunzip, scriptAddress } from "../base/bytes.js";

const SITE_PACKAGES = "/lib/python3.14/site-packages";

// Each file is its bytes as downloaded, or a promise of them. `options` go to loadPyodide.
export async function bootPython(
  { loader, emscripten, wasm, stdlib, archives, lock },
  options = {},
) {
  const imported = async (script) => import(scriptAddress(await script));
  const unzipped = async (archive) => gunzip(await archive);
  const boot = async () => {
    const [{ loadPyodide }, runtime, library, machine] = await Promise.all([
      imported(loader),
      imported(emscripten),
      unzipped(stdlib),
      compiled(wasm),
    ]);
    // Pyodide fetches and compiles these two itself, and hangs if that fails.
    self.fetch = async () => new Response(library);
    WebAssembly.instantiateStreaming = async (_, imports) => ({
      module: machine,
      instance: await WebAssembly.instantiate(machine, imports),
    });
    return loadPyodide({
      indexURL: "https://pyodide.invalid/", // never asked
      createPyodideModule: runtime.default,
      lockFileContents: lock,
      stderr: console.warn,
      ...options,
    });
  };
  // It also hangs on an error while it starts, of which only the worker's own scope hears.
  const crashed = new Promise((_, reject) =>
    addEventListener("unhandledrejection", ({ reason }) => reject(reason)),
  );
  const [pyodide, ...tars] = await Promise.race([
    Promise.all([boot(), ...archives.map(unzipped)]),
    crashed,
  ]);
  for (const tar of tars) unpackTar(tar, pyodide.FS);
  return pyodide;
}

async function compiled(wasm) {
  return WebAssembly.compile(await wasm).catch((cause) => {
    throw Object.assign(
      new Error(`This browser can't run Python's WebAssembly (${cause.message}).`, { cause }),
      { isUnsupported: true },
    );
  });
}

// Far quicker than Python's tarfile. A 512-byte header gives each file's name and its size in octal.
function unpackTar(tar, FS) {
  const decoder = new TextDecoder();
  const field = (at, length) => decoder.decode(tar.subarray(at, at + length)).split("\0")[0];
  for (let at = 0; tar[at];) {
    const path = `${SITE_PACKAGES}/${field(at, 100)}`;
    const size = parseInt(field(at + 124, 12), 8);
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, tar.subarray(at + 512, at + 512 + size), { canOwn: true });
    at += 512 + Math.ceil(size / 512) * 512;
  }
}
