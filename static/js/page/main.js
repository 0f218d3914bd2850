// Brings a page with figures to life.
import { offerBuilt } from "../figure/built.js";
import { config } from "../base/config.js";
import { addNote, all, html, setText } from "../base/dom.js";
import { Figure } from "../figure/figure.js";
import { keepChoices, showGuesses } from "./guesses.js";
import {
  beforeReload,
  carryToLinks,
  isSeed,
  keepAddress,
  page,
  readLink,
  themeButton,
} from "./link.js";
import { keepOffline } from "../runtime/offline.js";
import { superviseRuntime } from "../runtime/runtime.js";
import { offerSharing, warnIfLocal } from "../figure/share.js";
import { isAsking, reseed, skipTo } from "../figure/state.js";
import { gettext } from "../base/words.js";

const OFF_SCREEN_TURNS = 12; // what a link's settings may use of Python before the figure is seen

const figureRoots = all(document, "[data-figure]");
const setups = Object.fromEntries(
  figureRoots.map(({ dataset }) => [dataset.id, JSON.parse(dataset.setup)]),
);
const linked = readLink(setups);
const pageFigures = figureRoots.map((root) => {
  const { id } = root.dataset;
  const seed = page.seed === String(config.seed) ? (setups[id].start.seed ?? page.seed) : page.seed;
  return new Figure(root, {
    link: linked[id],
    kept: beforeReload(id, setups[id]),
    seed,
    hide: page.hide,
    allowance: OFF_SCREEN_TURNS,
  });
});
for (const note of page.notes) addNote(document.getElementById("page-notes"), note);
if (page.hide.includes("seed")) document.querySelector(".text[data-control=seed]")?.remove();
delete html.dataset.unread;

const writeSoon = keepAddress(pageFigures);
function remember() {
  writeSoon();
  carryToLinks(pageFigures);
}

// The prose under a figure gives answers away, so it waits until the reader has seen them.
function revealProse(figure) {
  const section = figure.root.closest("section");
  const follow = () =>
    section.dataset.stage === String(figure.state.told) ||
    (section.dataset.stage = figure.state.told);
  figure.addEventListener("refresh", follow);
  follow();
  section.querySelector(".spoiler")?.addEventListener("click", ({ target }) => {
    if (isAsking(figure.state)) figure.forward(); // its button may set what the question is about
    figure.act(skipTo, Number(target.dataset.toStage));
    Object.assign(target.parentNode.nextElementSibling, { tabIndex: -1 }).focus();
  });
}

// At the end of its main path, Next leads to the page's next section, by way of any prose still unread.
function leadOn(figure) {
  const sections = all(document, "main > section[id]:not(.slide)");
  const at = sections.indexOf(figure.root.closest("section"));
  const heading = at >= 0 && sections[at + 1]?.querySelector("h2");
  if (!heading) return;
  const open = () => {
    const prose = sections[at].lastElementChild;
    const isUnread = prose.offsetHeight && prose.getBoundingClientRect().bottom > innerHeight;
    (isUnread ? prose : sections[at + 1]).scrollIntoView();
    Object.assign(heading, { tabIndex: -1 }).focus({ preventScroll: true });
  };
  figure.sequel = { title: heading.textContent, open };
}

for (const figure of pageFigures) {
  leadOn(figure);
  offerSharing(figure, pageFigures);
  figure.addEventListener("change", remember);
  const linkedKey = figure.key; // Python may move a link's value to the nearest that it has
  figure.addEventListener(
    "refresh",
    () => (figure.isTouched || figure.key !== linkedKey) && writeSoon(),
  );
  revealProse(figure);
  offerBuilt(figure);
}
for (const box of all(document, "[data-guesses]")) showGuesses(box, pageFigures);
keepChoices();
carryToLinks(pageFigures);
themeButton(() => {
  remember();
  for (const figure of pageFigures) figure.send();
});
warnIfLocal();

const seedField = document.getElementById("page-seed");
if (seedField) {
  seedField.value = page.seed;
  seedField.addEventListener("change", () => {
    const note = document.getElementById("page-seed-note");
    if (!isSeed(seedField.value))
      return setText(note, gettext("A seed is a whole number from 0 to 4294967295."));
    page.seed = String(Number(seedField.value));
    for (const figure of pageFigures) figure.act(reseed, page.seed);
    setText(note, gettext("Every figure now uses seed {seed}.", { seed: page.seed }));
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
