// What a figure offers wherever it is shown: text to copy, files to keep, and the whole screen.
import { all, copyFrom, saveFile, setText } from "../base/dom.js";
import { isCurrent } from "./state.js";
import { gettext } from "../base/words.js";

export function offerExports(figure) {
  const { root, name } = figure;
  const text = (kind) => root.querySelector(`[data-text=${kind}]`);
  const drawer = root.querySelector("[data-drawer=share]");
  const image = drawer.querySelector("img");
  let svg = "";

  function show() {
    const { model, state } = figure;
    const pane = drawer.open && drawer.querySelector("[name=pane]:checked").value;
    const title = pane === "image" ? root.dataset.title : "";
    if (model && model.slide_title !== title) model.slide_title = title;
    if (!pane) return;
    for (const each of all(drawer, "[data-pane]"))
      each.classList.toggle("closed", each.dataset.pane !== pane);
    const hasResult = isCurrent(state) && state.picture.finished && state.picture.exports;
    for (const button of all(drawer, "[data-save], [data-copy=csv], [data-copy=python]"))
      button.disabled = !hasResult;
    const isReady = hasResult && model?.slide && !state.turn && !state.python?.working;
    if (isReady && svg !== model.slide)
      image.src = `data:image/svg+xml,${encodeURIComponent((svg = model.slide))}`;
    image.parentNode.hidden = !isReady;
    const waiting = model
      ? gettext("Python is computing the figure and drawing its image…")
      : gettext("The image needs Python, and is drawn when it arrives.");
    const words = isReady
      ? gettext("A 16:9 picture for slides.")
      : state.picture?.exports
        ? waiting
        : gettext("There is no result yet.");
    setText(drawer.querySelector("[data-image-note]"), words);
  }

  async function save(kind, button) {
    const file = `mazegap-${name}.${kind}`;
    if (kind === "csv") {
      const csv = text("csv").textContent;
      const mark = /\P{ASCII}/u.test(csv) ? "\ufeff" : ""; // without it, Excel garbles such labels
      return saveFile(file, new Blob([mark, csv], { type: "text/csv" }), button);
    }
    if (kind === "svg") return saveFile(file, new Blob([svg], { type: "image/svg+xml" }), button);
    await image.decode();
    const canvas = Object.assign(document.createElement("canvas"), { width: 1920, height: 1080 });
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    canvas.toBlob((blob) => saveFile(file, blob, button));
  }

  figure.addEventListener("refresh", show);
  figure.addEventListener("connect", () => figure.model.on("slide", show));
  for (const type of ["toggle", "input"]) drawer.addEventListener(type, show);
  root.addEventListener("click", ({ target }) => {
    const { copy, save: kind, present } = target.dataset;
    if (copy) copyFrom(text(copy), target);
    else if (kind) save(kind, target);
    else if (present !== undefined) setPresenting(root, !root.classList.contains("presenting"));
  });
  root.addEventListener(
    "fullscreenchange",
    () => document.fullscreenElement || setPresenting(root, false),
  );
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
  const button = root.querySelector("[data-present]");
  setText(button, isOn ? gettext("Leave full screen") : gettext("Full screen"));
  button.focus({ preventScroll: true });
}
