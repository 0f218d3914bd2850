// More workers, with numpy but no Panel, which measure the cases that app/cores.py hands out.
// One starts with its first task and ends when idle. If it fails, the main worker does its share.
import { scriptAddress } from "../base/bytes.js";
import { config } from "../base/config.js";
import { siteBytes } from "./offline.js";

const MOST = 3; // each holds a Python of its own
const IDLE_MS = 5000;

export function spareCores() {
  const isSmall = matchMedia("(pointer: coarse)").matches || navigator.deviceMemory < 4;
  return isSmall ? 0 : Math.min(MOST, (navigator.hardwareConcurrency || 1) - 1);
}

// From the store or the browser's cache, where the first start left them.
async function pythonFiles() {
  const { lock, archives, withoutPanel, ...named } = config.site.files;
  const files = { lock, archives: [] };
  for (const name of ["loader", "emscripten", "wasm", "stdlib"])
    files[name] = await siteBytes(named[name]);
  for (const file of archives)
    if (withoutPanel.includes(file.url)) files.archives.push(await siteBytes(file));
  return files;
}

// Returns the function that takes a task. `answer(helper, bytes)` is called for each, in order.
export function offerHelpers(script, signal, answer) {
  const running = new Map();
  let address;
  signal.addEventListener("abort", () => running.forEach(({ worker }) => worker.terminate()));

  function start(helper) {
    const worker = new Worker((address ??= scriptAddress(script)), {
      type: "module",
      name: "helper",
    });
    const end = () => (worker.terminate(), running.delete(helper));
    const fail = () => (end(), answer(helper, ""));
    const state = { worker, tasks: 0 };
    state.ready = pythonFiles().then((files) => worker.postMessage({ type: "help", files }), fail);
    worker.onerror = fail;
    worker.onmessage = ({ data }) => {
      if (data.type === "failed") return fail();
      answer(helper, data.answer);
      if (!--state.tasks) state.idle = setTimeout(end, IDLE_MS);
    };
    running.set(helper, state);
    return state;
  }

  return async ({ helper, task }) => {
    const state = running.get(helper) ?? start(helper);
    clearTimeout(state.idle);
    state.tasks += 1;
    await state.ready;
    state.worker.postMessage({ type: "task", task });
  };
}
