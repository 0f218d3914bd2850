// Has the service worker store the whole site, so that the next visit needs no network.
import { config, html } from "./dom.js";

export async function keepOffline() {
  if (!config.site) return;
  try {
    await navigator.serviceWorker.register(`${config.site.root}sw.js`, { updateViaCache: "none" });
    await navigator.serviceWorker.ready;
    html.dataset.offline = "ready";
    document.getElementById("runtime-words")?.append(" It works offline now.");
  } catch {
    // Not in a sandboxed frame, nor without HTTPS. The site works all the same.
  }
}
