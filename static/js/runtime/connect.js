// The two ways to reach Python. Each ends with Panel's document embedded, and calls `lost` if it breaks.
import { scriptAddress } from "../base/bytes.js";
import { config } from "../base/config.js";
import { offerHelpers, spareCores } from "./helpers.js";
import { siteBytes } from "./offline.js";
import { gettext } from "../base/words.js";

const stagesBox = document.getElementById("stages");
const ranScripts = new Set();

function runScript(src, name = src) {
  return new Promise((resolve, reject) => {
    if (ranScripts.has(name)) return resolve();
    const onload = () => resolve(ranScripts.add(name));
    const onerror = () =>
      reject(new Error(gettext("{file} could not be loaded.", { file: name.split("/").pop() })));
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  });
}

async function embedDocument(documents, item) {
  // Panel would fetch a polyfill for import maps from a CDN. We use none, so plain import() does.
  window.importShim = Object.assign((url) => import(url), { addImportMap() {} });
  const target = Object.assign(document.createElement("div"), { id: `stages-${Math.random()}` });
  stagesBox.replaceChildren(target);
  const [views] = await Bokeh.embed.embed_items(documents, [
    { ...item, elementid: target.id, use_for_title: false },
  ]);
  const [view] = views.roots;
  if (!view) throw new Error(gettext("The server did not open a session."));
  return view.model.document;
}

export async function connectToServer({ lost, isRetry }) {
  let { token, scripts } = config.server;
  try {
    // A token opens one session, and not for long, so a retry asks for a new one.
    if (isRetry) {
      const text = await (await fetch(location.href, { cache: "no-store" })).text();
      const fresh = new DOMParser().parseFromString(text, "text/html").getElementById("config");
      token = JSON.parse(fresh.textContent).server.token;
    }
    for (const src of scripts) await runScript(src);
    const panelDocument = await embedDocument({}, { token });
    panelDocument.config.setv(
      { reconnect_session: false, notify_connection_status: false },
      { sync: false },
    );
    panelDocument.on_event("connection_lost", () =>
      lost(gettext("The connection to the server was lost.")),
    );
  } catch (error) {
    const isUp = await fetch(scripts[0], { method: "HEAD", cache: "no-store" }).then(
      ({ ok }) => ok,
      () => false,
    );
    const refused = gettext("The server refused the connection. Is it started with {flag}?", {
      flag: `--allow-websocket-origin ${location.host}`,
    });
    throw new Error(
      isUp && !error.message?.includes(".js")
        ? refused
        : gettext("The server could not be reached ({cause}).", { cause: error.message ?? error }),
      { cause: error },
    );
  }
}

// A browser opens about six connections to a host. Two stay free for the pictures that play before Python.
function fewAtOnce(fetchOne, free = 4) {
  const waiting = [];
  return async (file) => {
    if (free) free -= 1;
    else await new Promise((resolve) => waiting.push(resolve));
    try {
      return await fetchOne(file);
    } finally {
      if (waiting.length) waiting.shift()();
      else free += 1;
    }
  };
}

export async function connectToWorker({ lost, progress, signal, figures }) {
  if (typeof WebAssembly !== "object")
    throw new Error(gettext("This browser has no WebAssembly, or has it turned off."));
  const { files, catalogue } = config.site;
  const get = fewAtOnce((file) => siteBytes(file, (share) => progress(file.url, share)));
  const forWorker = [files.wasm, files.stdlib, files.emscripten, files.loader, ...files.archives];
  const [script, ...downloads] = [files.worker, ...forWorker, ...files.scripts].map(get);
  const downloaded = Promise.all(downloads);
  downloaded.catch((error) => lost(error.message));

  const worker = new Worker(scriptAddress(await script), { type: "module" });
  signal.addEventListener("abort", () => worker.terminate());
  if (signal.aborted) return worker.terminate();
  const help = offerHelpers(await script, signal, (helper, answer) =>
    worker.postMessage({ type: "answer", helper, answer }),
  );
  const lock = `mazegap ${Math.random()}`;
  const described = new Promise((resolve) => {
    worker.onerror = (event) =>
      lost(
        event.message
          ? gettext("Python's worker stopped ({cause}).", { cause: event.message })
          : gettext("Python's worker could not start."),
      );
    worker.onmessage = ({ data }) => {
      if (data.type === "failed")
        lost(
          data.isUnsupported
            ? gettext("This browser can't run Python's WebAssembly ({cause}).", data)
            : data.cause,
        );
      else if (data.type === "document") resolve(JSON.parse(data.json));
      else if (data.type === "patch") panelDocument.apply_json_patch(data.patch);
      else if (data.type === "task") help(data);
      else if (data.type === "locked")
        navigator.locks.request(lock, () => lost(gettext("Python's worker stopped.")));
    };
  });
  worker.postMessage({ type: "start", files, figures, lock, catalogue, spareCores: spareCores() });
  await Promise.all(
    forWorker.map(async ({ url }, index) => {
      const bytes = await downloads[index];
      worker.postMessage({ type: "file", url, bytes }, [bytes.buffer]);
    }),
  );

  // Only now, since these hold up the page for a moment, and Python can start meanwhile.
  for (const [index, bytes] of (await downloaded).slice(forWorker.length).entries()) {
    const src = URL.createObjectURL(new Blob([bytes], { type: "text/javascript" }));
    await runScript(src, files.scripts[index].url);
    URL.revokeObjectURL(src);
  }
  const [documents, [{ docid }]] = await described;
  const panelDocument = await embedDocument(documents, { docid });
  worker.postMessage({ type: "link" });
  panelDocument.on_change((event) => {
    // Python needs only what the reader sets on a figure, and nothing of how a plot is zoomed or sized.
    if (event.kind !== "ModelChanged" || !event.sync || !("turn" in event.model.properties)) return;
    worker.postMessage({
      type: "patch",
      patch: JSON.stringify(panelDocument.create_json_patch([event])),
    });
  }, false);
}
