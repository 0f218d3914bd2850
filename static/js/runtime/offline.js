// The static site's files, which are stored so that the next visit needs no network.
import { gunzip } from "../base/bytes.js";
import { config } from "../base/config.js";
import { html } from "../base/dom.js";
import { download, fileStore } from "./download.js";
import { misplaced } from "../base/failure.js";
import { gettext } from "../base/words.js";

// The checked bytes of a file that the page's configuration names.
export async function siteBytes(file, onProgress) {
  if (misplaced()) throw new Error(misplaced());
  const root = new URL(config.site.root, location.href).href;
  return download({ ...file, url: root + file.url }, await fileStore(root), onProgress);
}

// The same for a file that the builder gzipped.
export const siteFile = async (file, onProgress) => gunzip(await siteBytes(file, onProgress));

// Has the service worker store the whole site.
export async function keepOffline() {
  if (!config.site) return;
  try {
    await navigator.serviceWorker.register(`${config.site.home}sw.js`, { updateViaCache: "none" });
    await navigator.serviceWorker.ready;
    html.dataset.offline = "ready";
    document.getElementById("runtime-words")?.append(" ", gettext("It works offline now."));
  } catch {
    // Not in a sandboxed frame, nor without HTTPS. The site works all the same.
  }
}
