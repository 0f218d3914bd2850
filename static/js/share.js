// What every figure offers: a link, an embed, files to keep, and the whole screen.
import { all, config, copyFrom, saveFile, setText } from "./dom.js";
import { addressWith, pageAddress } from "./link.js";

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
  return { ...figure.changed(), ...(isMoved && { frame }) };
}

export function offerSharing(figure, figures) {
  const { root, name } = figure;
  const text = (kind) => root.querySelector(`[data-text=${kind}]`);
  const isOpen = (kind) => root.querySelector(`[data-drawer=${kind}]`).open;
  const image = root.querySelector("[data-image] img");
  let svg;

  function writeLinks() {
    if (!isOpen("link") && !isOpen("embed")) return;
    setText(text("link"), pageAddress(figures, onScreen) + (figures.length > 1 ? `#${name}` : ""));
    const address = addressWith(config.addresses.embed.replace("NAME", name), { ...onScreen(figure), prose: 0 });
    setText(text("embed"), iframeFor(address, root.dataset.title, 640));
  }

  async function drawImage() {
    image.parentNode.hidden ||= !isOpen("image"); // so that an old one never shows on opening
    if (!isOpen("image") || figure.working) return;
    if (!figure.hasResult) return figure.change({}, { autoplay: false }); // "drawn" calls us again
    svg = (await figure.request({ task: "image", title: root.dataset.title })).image;
    if (!svg) return;
    image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
    image.parentNode.hidden = false;
    setText(root.querySelector("[data-image-note]"), "A 16:9 picture for slides.");
  }

  async function save(kind) {
    const file = `mazegap-${name}.${kind}`;
    if (kind === "csv") return saveFile(file, new Blob([text("csv").textContent], { type: "text/csv" }));
    if (kind === "svg") return saveFile(file, new Blob([svg], { type: "image/svg+xml" }));
    await image.decode();
    const canvas = Object.assign(document.createElement("canvas"), { width: 1920, height: 1080 });
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    canvas.toBlob((blob) => saveFile(file, blob));
  }

  for (const type of ["change", "cue", "drawn"]) figure.addEventListener(type, writeLinks);
  figure.addEventListener("drawn", drawImage);
  for (const drawer of all(root, "[data-drawer]")) {
    drawer.addEventListener("toggle", drawer.dataset.drawer === "image" ? drawImage : writeLinks);
  }
  root.addEventListener("click", ({ target }) => {
    const { copy, save: kind, present } = target.dataset;
    if (copy) {
      writeLinks();
      copyFrom(text(copy), target);
    } else if (kind) save(kind);
    else if (present !== undefined) setPresenting(root, !root.classList.contains("presenting"));
  });
  root.addEventListener("fullscreenchange", () => document.fullscreenElement || setPresenting(root, false));
  root.addEventListener("keydown", ({ key }) => key === "Escape" && setPresenting(root, false));
}

// Where full screen is not allowed, as on a phone or in some frames, the figure fills the window.
function setPresenting(root, isOn) {
  if (root.classList.contains("presenting") === isOn) return;
  root.classList.toggle("presenting", isOn);
  for (let node = root; node !== document.body; node = node.parentNode) {
    for (const other of node.parentNode.children) other.inert = isOn && other !== node;
  }
  if (isOn && document.fullscreenEnabled) root.requestFullscreen().catch(() => {});
  if (!isOn && document.fullscreenElement) document.exitFullscreen();
  all(root, "[data-present]").at(isOn ? 0 : -1).focus();
}
