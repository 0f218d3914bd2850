// A link to a figure as it is now, and the HTML that embeds it.
import { config } from "../base/config.js";
import { all, setText } from "../base/dom.js";
import { addressWith, pageAddress } from "../page/link.js";
import { frameOf, isAsking, isPlaying, lastFrame } from "./state.js";
import { linkTo } from "./steps.js";

export function iframeFor(address, title, height) {
  const escaped = (text) => String(text).replaceAll("&", "&amp;").replaceAll('"', "&quot;");
  const size = `width="100%" height="${height}" style="border:0"`;
  return `<iframe src="${escaped(address)}" title="Mazegap: ${escaped(title)}" ${size} loading="lazy" allowfullscreen></iframe>`;
}

export function warnIfLocal() {
  const isThisComputer = /^(localhost|127(\.\d+){3}|\[::1\]|)$/.test(location.hostname);
  for (const note of all(document, "[data-if-local]")) note.hidden = !isThisComputer;
}

function onScreen({ state }) {
  const isMoved = frameOf(state) < lastFrame(state) && !isPlaying(state) && !isAsking(state);
  return linkTo(state.setup, state, isMoved ? { frame: Math.floor(frameOf(state)) } : {});
}

export function offerSharing(figure, figures) {
  const { root, id } = figure;
  const text = (kind) => root.querySelector(`[data-text=${kind}]`);
  const drawer = root.querySelector("[data-drawer=share]");

  function writeLinks() {
    if (!drawer.open) return;
    setText(text("link"), pageAddress(figures, onScreen) + (figures.length > 1 ? `#${id}` : ""));
    const address = addressWith(config.addresses.embed.replace("NAME", id), {
      ...onScreen(figure),
      prose: 0,
    });
    setText(text("embed"), iframeFor(address, root.dataset.title, 640));
  }

  figure.addEventListener("refresh", writeLinks);
  drawer.addEventListener("toggle", writeLinks);
}
