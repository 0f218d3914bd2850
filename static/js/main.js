// Brings a page with figures to life.
import { offerBuilt } from "./built.js";
import { config } from "./config.js";
import { addNote, all, html, setText } from "./dom.js";
import { Figure } from "./figure.js";
import { carryToLinks, isSeed, keepAddress, page, readLink, themeButton } from "./link.js";
import { keepOffline } from "./offline.js";
import { superviseRuntime } from "./runtime.js";
import { offerSharing, warnIfLocal } from "./share.js";

const OFF_SCREEN_TURNS = 12; // what a link's settings may use of Python before the figure is seen

const figureRoots = all(document, "[data-figure]");
const setups = Object.fromEntries(figureRoots.map(({ dataset }) => [dataset.figure, JSON.parse(dataset.setup)]));
const linked = readLink(setups);
const pageFigures = figureRoots.map((root) => {
  const { frame, ...given } = linked[root.dataset.figure];
  const edits = page.seed === String(config.seed) ? given : { seed: page.seed, ...given };
  return new Figure(root, { edits, frame, seed: page.seed, allowance: OFF_SCREEN_TURNS });
});
for (const note of page.notes) addNote(document.getElementById("page-notes"), note);
const hiding = page.hide.map((control) => `[data-control="${control}"]{display:none!important}`);
document.head.append(Object.assign(document.createElement("style"), { textContent: hiding.join("") }));
delete html.dataset.unread;

function remember() {
  keepAddress(pageFigures);
  carryToLinks(pageFigures);
}

// The prose under a figure gives its answer away, so it follows the figure's stage.
function revealProse(figure) {
  const section = figure.root.closest("section");
  const follow = () => section.dataset.stage === String(figure.stage) || (section.dataset.stage = figure.stage);
  figure.addEventListener("refresh", follow);
  follow();
  section.querySelector(".spoiler")?.addEventListener("click", ({ target }) => {
    figure.reach(Number(target.dataset.toStage), { autoplay: false });
    Object.assign(target.parentNode.nextElementSibling, { tabIndex: -1 }).focus();
  });
}

for (const figure of pageFigures) {
  offerSharing(figure, pageFigures);
  figure.addEventListener("change", remember);
  revealProse(figure);
  offerBuilt(figure);
}
carryToLinks(pageFigures);
themeButton(() => {
  remember();
  for (const figure of pageFigures) figure.refresh();
});
warnIfLocal();

const seedField = document.getElementById("page-seed");
if (seedField) {
  seedField.value = page.seed;
  seedField.addEventListener("change", () => {
    const note = document.getElementById("page-seed-note");
    if (!isSeed(seedField.value)) return setText(note, "A seed is a whole number from 0 to 4294967295.");
    page.seed = String(Number(seedField.value));
    for (const figure of pageFigures) {
      figure.usual.seed = page.seed;
      figure.change({ seed: page.seed }, { autoplay: false });
    }
    setText(note, `Every figure now uses seed ${page.seed}.`);
  });
}

if (parent !== window) {
  new ResizeObserver(() => {
    const height = Math.ceil(html.getBoundingClientRect().height);
    parent.postMessage({ subject: "lti.frameResize", height }, "*");
  }).observe(html);
}

const startPython = superviseRuntime(pageFigures, keepOffline);
if (config.kind === "embed" && config.site) {
  // An embed far down a course page costs nothing until it is seen.
  const observer = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    observer.disconnect();
    startPython();
  });
  observer.observe(document.body);
} else startPython();
