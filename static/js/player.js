// Plays back what Python computed. sim/pictures/board.py describes the attributes that it reads.
import { all, isAtStage, setText } from "./dom.js";

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export class Player {
  // Of `figure` it needs `root`. It heeds `visible` and `stage`, and tells `status` and listeners of each frame.
  constructor(figure) {
    const { root } = figure;
    Object.assign(this, { figure, root, frame: 0, until: null, speed: 1 });
    root.addEventListener("click", ({ target }) => {
      const { act, play } = target.closest("button")?.dataset ?? {};
      if (act && this.isWaiting) this.start();
      // With reduced motion only Play and Replay animate, and tile by tile.
      if (play && reducedMotion.matches) this.seek(JSON.parse(play)[1]);
      else if (play) this.play(...JSON.parse(play));
      else if (act === "replay") this.play(0);
      else if (act === "step") this.seek(this.frame >= this.length ? 0 : Math.floor(this.frame) + 1);
      else if (act === "play" && this.until !== null) this.seek(Math.round(this.frame));
      else if (act === "play") this.play(this.frame >= this.length ? 0 : this.frame);
    });
    root.addEventListener("input", ({ target }) => {
      const value = Number(target.value);
      if (target.dataset.act === "speed") this.speed = value;
      if (target.dataset.act !== "seek") return;
      if (this.isWaiting) this.start();
      this.seek(value);
    });
  }

  // Reads the freshly drawn figure. The same film carries on; a new one plays if `autoplay`.
  load(autoplay) {
    this.bar = all(this.root, ".player").find((bar) => isAtStage(bar, this.figure.stage));
    const before = this.film;
    this.length = Number(this.bar?.dataset.length ?? 0);
    const find = (selector) => (this.bar ? all(this.root, selector) : []);
    this.timed = find("[data-in]");
    this.tracks = find("[data-frames]").map((node) => [node, JSON.parse(node.dataset.frames)]);
    this.runners = find("[data-route]").map((node) => [node, node.dataset.route.split(" ")]);
    this.film = `${this.length} ${this.rest} ${this.isWaiting} ${this.runners.map(([, route]) => route).join(" ")}`;
    this.drawn = null;
    if (!this.bar) return this.seek(0);
    this.bar.querySelector("select").value = this.speed;
    if (this.film === before) return this.draw();
    if (!autoplay || this.isWaiting || !("autoplay" in this.bar.dataset)) this.seek(this.rest);
    else if (reducedMotion.matches) this.seek(this.length);
    else this.play(0);
  }

  get isWaiting() {
    return this.figure.stage < Number(this.bar?.dataset.waits);
  }

  get rest() {
    return this.isWaiting ? 0 : Number(this.bar?.dataset.rest ?? this.length);
  }

  // The player's own controls end the wait at the start line, too.
  start() {
    this.figure.reach(Number(this.bar.dataset.waits), { autoplay: false });
    this.seek(0);
  }

  // Paper shows how it ends.
  print(isPrinting) {
    if (isPrinting) this.beforePrint = this.frame;
    this.load(false);
    this.seek(isPrinting ? this.length : this.beforePrint);
  }

  seek(frame) {
    this.until = null;
    this.frame = Math.min(frame, this.length);
    this.draw();
    this.cue();
  }

  play(from, until = this.length) {
    Object.assign(this, { frame: from, until });
    this.draw();
    this.resume();
    this.cue();
  }

  cue() {
    this.root.classList.toggle("playing", this.until !== null);
    this.figure.status?.say();
    this.figure.emit?.("cue");
  }

  // A sentence that stands in for the result until the film has been played far enough to show it.
  get earlySentence() {
    return JSON.parse(this.bar?.dataset.early ?? "[]").find(([last]) => Math.floor(this.frame) <= last)?.[1];
  }

  // No frame is asked for unless something is moving on screen.
  resume() {
    if (this.request || this.until === null || this.figure.visible === false) return;
    const started = performance.now();
    this.request = requestAnimationFrame(() => {
      this.request = null;
      if (this.until === null) return;
      // Long films play faster, so that none takes over half a minute.
      const rate = Math.max(Number(this.bar.dataset.rate), this.length / 30) * this.speed;
      this.frame += (rate * Math.min(performance.now() - started, 100)) / 1000;
      if (this.frame >= this.until) return this.seek(this.until);
      this.resume();
      this.draw();
    });
  }

  draw() {
    if (!this.bar) return;
    const whole = Math.floor(this.frame);
    for (const runner of this.runners) drawRunner(...runner, reducedMotion.matches ? whole : this.frame);
    setText(this.bar.querySelector("[data-act=play]"), this.until === null ? "Play" : "Pause");
    if (whole === this.drawn) return;
    this.drawn = whole;
    this.figure.status?.say();
    const slider = this.bar.querySelector("input");
    slider.value = whole;
    slider.style.setProperty("--fill", whole / (this.length || 1));
    for (const node of this.timed) node.style.display = whole >= Number(node.dataset.in) ? "" : "none";
    for (const [node, track] of this.tracks) {
      for (const [name, values] of Object.entries(track)) {
        const value = String(values[Math.min(whole, values.length - 1)]);
        if (name === "text") setText(node, value);
        else node.setAttribute(name, value);
      }
    }
  }
}

function drawRunner(node, route, frame) {
  const along = Math.max(0, Math.min(frame - Number(node.dataset.begin), route.length - 1));
  const passed = Math.floor(along);
  const [from, to] = [passed, Math.ceil(along)].map((index) => route[index].split(",").map(Number));
  const here = from.map((value, axis) => value + (to[axis] - value) * (along - passed));
  node.firstChild.setAttribute("points", [...route.slice(0, passed + 1), here].join(" "));
  node.lastChild.setAttribute("transform", `translate(${here})`);
}
