// A link to a figure as it is now, and the HTML that embeds it.
import { config } from "./config.js";
import { all, setText } from "./dom.js";
import { addressWith, linkValues, pageAddress } from "./link.js";

export function iframeFor(address, title, height) {
  const escaped = (text) => String(text).replaceAll("&", "&amp;").replaceAll('"', "&quot;");
  const size = `width="100%" height="${height}" style="border:0"`;
  return `<iframe src="${escaped(address)}" title="Mazegap: ${escaped(title)}" ${size} loading="lazy" allowfullscreen></iframe>`;
}

export function warnIfLocal() {
  const isThisComputer = /^(localhost|127(\.\d+){3}|\[::1\]|)$/.test(location.hostname);
  for (const note of all(document, "[data-if-local]")) note.hidden = !isThisComputer;
}

function onScreen(figure) {
  const frame = Math.floor(figure.player.frame);
  const isMoved = figure.isCurrent() && frame !== figure.player.rest;
  return linkValues(figure, isMoved ? { frame } : {});
}

export function offerSharing(figure, figures) {
  const { root, name } = figure;
  const text = (kind) => root.querySelector(`[data-text=${kind}]`);
  const isOpen = (kind) => root.querySelector(`[data-drawer=${kind}]`).open;

  function writeLinks() {
    if (!isOpen("link") && !isOpen("embed")) return;
    setText(text("link"), pageAddress(figures, onScreen) + (figures.length > 1 ? `#${name}` : ""));
    const address = addressWith(config.addresses.embed.replace("NAME", name), { ...onScreen(figure), prose: 0 });
    setText(text("embed"), iframeFor(address, root.dataset.title, 640));
  }

  for (const type of ["change", "cue", "drawn"]) figure.addEventListener(type, writeLinks);
  for (const drawer of all(root, "[data-drawer]")) drawer.addEventListener("toggle", writeLinks);
  root.addEventListener("click", ({ target }) => target.dataset.copy && writeLinks(), true);
}
