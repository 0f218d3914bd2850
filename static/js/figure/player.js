// Draws one frame of a film, and the strip under it. sim/pictures/board.py describes the attributes that it reads.
import { all, setText } from "../base/dom.js";
import { drawRunner, routeOf } from "./runner.js";
import { gettext } from "../base/words.js";

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
const SHAPES = {
  play: "M3 1.5l7.5 4.5L3 10.5z",
  pause: "M2.5 2H5v8H2.5zM7 2h2.5v8H7z",
  replay: "M6 1.6V0L3 2.3l3 2.3V3a3.3 3.3 0 1 1-3.3 3.3H1.3A4.7 4.7 0 1 0 6 1.6z",
};

// Calls `press(act, value)` for each use of the strip.
export function listenToStrip(root, press) {
  root.addEventListener("click", ({ target }) => {
    const act = target.closest("button")?.dataset.act;
    if (act) press(act);
  });
  root.addEventListener(
    "input",
    ({ target }) => target.dataset.act && press(target.dataset.act, Number(target.value)),
  );
}

export function showFrame(node, track, frame) {
  for (const [name, values] of Object.entries(track)) {
    const value = String(values[Math.min(frame, values.length - 1)]);
    if (name === "text") setText(node, value);
    else node.setAttribute(name, value);
  }
}

export class Player {
  constructor(root) {
    this.root = root;
  }

  // Reads a freshly drawn picture.
  load() {
    this.strip = this.root.querySelector(".player");
    this.timed = all(this.root, "[data-in]");
    this.tracks = all(this.root, "[data-frames]").map((node) => [
      node,
      JSON.parse(node.dataset.frames),
    ]);
    this.runners = all(this.root, "[data-route]").map((node) => [node, routeOf(node)]);
    this.drawn = null;
  }

  // `length` is as far as the strip may go. A picture that `isLive` has a film.
  show({ frame, length, isPlaying, speed, isLive = true }) {
    const whole = Math.floor(frame);
    if (isLive)
      for (const runner of this.runners)
        drawRunner(...runner, reducedMotion.matches ? whole : frame);
    const drawn = `${whole} ${length} ${isPlaying} ${speed} ${isLive}`;
    if (drawn === this.drawn) return;
    this.drawn = drawn;
    this.root.classList.toggle("playing", isPlaying);
    this.showStrip(whole, length, isPlaying, speed, isLive);
    if (!isLive) return;
    for (const node of this.timed)
      node.style.display = whole >= Number(node.dataset.in) ? "" : "none";
    for (const [node, track] of this.tracks) showFrame(node, track, whole);
  }

  showStrip(frame, length, isPlaying, speed, isLive) {
    const [button, , slider, speeds] = this.strip.children;
    if (!isLive && this.root.classList.contains("outdated")) return; // the next picture will say
    this.strip.dataset.film = length ? "on" : isLive ? "waiting" : "none";
    const act = isPlaying ? "pause" : frame >= length ? "replay" : "play";
    button.setAttribute(
      "aria-label",
      { play: gettext("Play"), pause: gettext("Pause"), replay: gettext("Replay") }[act],
    );
    button.querySelector("path").setAttribute("d", SHAPES[act]);
    Object.assign(slider, { max: length ?? 0, value: frame });
    slider.style.setProperty("--fill", frame / (length || 1));
    speeds.value = speed;
  }
}
