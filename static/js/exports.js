// What a figure offers wherever it is shown: text to copy, files to keep, and the whole screen.
import { all, copyFrom, saveFile, setText } from "./dom.js";

export function offerExports(figure) {
  const { root, name } = figure;
  const text = (kind) => root.querySelector(`[data-text=${kind}]`);
  const drawer = root.querySelector("[data-drawer=image]");
  const image = drawer.querySelector("img");
  let svg = "";

  function showImage() {
    const { model, picture } = figure;
    const title = drawer.open ? root.dataset.title : "";
    if (model && model.slide_title !== title) model.slide_title = title;
    if (!drawer.open) return;
    const isReady = model?.slide && figure.isCurrent() && picture.exports && !figure.turn && !Object.keys(figure.edits).length && !figure.state.working;
    if (isReady && svg !== model.slide) image.src = `data:image/svg+xml,${encodeURIComponent((svg = model.slide))}`;
    image.parentNode.hidden = !isReady;
    const waiting = model ? "Python is computing the figure and drawing its image…" : "The image needs Python, and is drawn when it arrives.";
    const words = isReady ? "A 16:9 picture for slides." : picture.exports ? waiting : "There is no result yet.";
    setText(drawer.querySelector("[data-image-note]"), words);
  }

  async function save(kind, button) {
    const file = `mazegap-${name}.${kind}`;
    if (kind === "csv") return saveFile(file, new Blob([text("csv").textContent], { type: "text/csv" }), button);
    if (kind === "svg") return saveFile(file, new Blob([svg], { type: "image/svg+xml" }), button);
    await image.decode();
    const canvas = Object.assign(document.createElement("canvas"), { width: 1920, height: 1080 });
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    canvas.toBlob((blob) => saveFile(file, blob, button));
  }

  figure.addEventListener("refresh", showImage);
  figure.addEventListener("connect", () => figure.model.on("slide", showImage));
  drawer.addEventListener("toggle", showImage);
  for (const each of all(root, ".tools > details")) {
    each.addEventListener("toggle", () => each.open && each.lastElementChild.scrollIntoView({ block: "nearest" }));
  }
  root.addEventListener("click", ({ target }) => {
    const { copy, save: kind, present } = target.dataset;
    if (copy) copyFrom(text(copy), target);
    else if (kind) save(kind, target);
    else if (present !== undefined) setPresenting(root, !root.classList.contains("presenting"));
  });
  root.addEventListener("fullscreenchange", () => document.fullscreenElement || setPresenting(root, false));
  root.addEventListener("keydown", ({ key }) => key === "Escape" && setPresenting(root, false));
}

// Where full screen is not allowed, as on a phone or in some frames, the figure fills the window.
function setPresenting(root, isOn) {
  if (root.classList.contains("presenting") === isOn) return;
  root.classList.toggle("presenting", isOn);
  for (let node = root; node !== document.body && node.parentElement; node = node.parentElement) {
    for (const other of node.parentElement.children) other.inert = isOn && other !== node;
  }
  if (isOn && document.fullscreenEnabled) root.requestFullscreen().catch(() => {});
  if (!isOn && document.fullscreenElement) document.exitFullscreen();
  all(root, "[data-present]").at(isOn ? 0 : -1).focus();
}
