// Shows one slide at a time. The keys go through the slide's own beats first.
import { all, html, setText } from "../base/dom.js";
import { beat } from "./beats.js";
import { gettext } from "../base/words.js";

const FORWARD = ["PageDown", "ArrowRight", "ArrowDown", " "];
const BACK = ["PageUp", "ArrowLeft", "ArrowUp", "Backspace"];
const SMALLEST = 73; // percent of a slide's type: 22 px at 1280×720
const byId = (id) => document.getElementById(id);
let slides;
let at = 0;

// The slide of guesses is there only once somebody has guessed.
const listed = () =>
  all(document, ".slide").filter((slide) => !slide.querySelector("[data-guesses][hidden]"));

// Prose is cut to fit when it is built, which can only estimate.
function fit(slide) {
  const words = slide.querySelector(".words");
  for (let size = 100; words && size >= SMALLEST; size -= 3) {
    words.style.fontSize = `${size}%`;
    if (words.scrollHeight <= words.clientHeight + 1 && words.scrollWidth <= words.clientWidth + 1)
      break;
  }
}

function show(index) {
  at = Math.min(Math.max(index, 0), slides.length - 1);
  for (const slide of all(document, ".slide"))
    slide.classList.toggle("current", slide === slides[at]);
  fit(slides[at]);
  setText(byId("slide-count"), gettext("{at} of {count}", { at: at + 1, count: slides.length }));
  try {
    history.replaceState(history.state, "", `${location.search}#${slides[at].id}`);
  } catch {
    // A sandboxed frame may not.
  }
}

function turn(by) {
  const current = slides[at];
  slides = listed();
  show(slides.indexOf(current) + by);
}

const forward = () => beat(slides[at], 1) || turn(1);
const back = () => beat(slides[at], -1) || turn(-1);

// Another language may have cut the same prose into fewer slides.
function followAddress() {
  slides = listed();
  const id = location.hash.slice(1);
  const exact = slides.findIndex((slide) => slide.contains(byId(id))); // or a footnote on it
  const stem = id.replace(/--\d+$/, "");
  show(
    exact < 0 ? slides.findLastIndex((slide) => slide.id.replace(/--\d+$/, "") === stem) : exact,
  );
}

// A clicker sends Page Up and Page Down, which always turn. A control keeps the keys that it uses.
function belongsToControl({ key, target }) {
  if (key.startsWith("Page") || (key !== " " && target.closest(".dossier"))) return false;
  if (key === " " && target.closest("button, summary")) return true;
  return Boolean(target.closest("input, select, textarea, [role=application], [role=grid]"));
}

function fillScreen() {
  (document.fullscreenElement ? document.exitFullscreen() : html.requestFullscreen()).catch(
    () => {},
  );
}

addEventListener("keydown", (event) => {
  const { key } = event;
  if (
    event.defaultPrevented ||
    event.ctrlKey ||
    event.metaKey ||
    event.altKey ||
    belongsToControl(event)
  )
    return;
  if (BACK.includes(key) || (key === " " && event.shiftKey)) back();
  else if (FORWARD.includes(key)) forward();
  else if (key === "Home" || key === "End") show(key === "Home" ? 0 : Infinity);
  else if (key === "f" && document.fullscreenEnabled) fillScreen();
  else return;
  event.preventDefault();
});
byId("slide-forward").addEventListener("click", forward);
byId("slide-back").addEventListener("click", back);
byId("fill-screen").addEventListener("click", fillScreen);
byId("fill-screen").hidden = !document.fullscreenEnabled;
addEventListener("hashchange", followAddress);
for (const type of ["resize", "load"]) addEventListener(type, () => fit(slides[at]));
followAddress();
