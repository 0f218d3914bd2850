// One figure in the page: it holds the settings, asks Python to draw them, and shows the answer.
// At most one request is under way, and the next carries the newest settings, so a drag ends on its last value.
import { listenToControls, showValues } from "./controls.js";
import { addNote, all, html, morph, setText } from "./dom.js";
import { Editor } from "./editor.js";
import { page } from "./link.js";
import { Player } from "./player.js";

const OVERDUE_MS = 400; // after which the old picture fades
const OFF_SCREEN_SLICES = 12; // what a link's settings may use of Python before the figure is seen

export class Figure extends EventTarget {
  constructor(root, setup, { frame, ...given }) {
    super();
    Object.assign(this, { root, name: root.dataset.figure, defaults: setup.defaults, tasks: [] });
    this.values = { ...setup.defaults, seed: page.seed, ...given };
    this.shown = setup.unfinished ? null : setup.defaults; // the settings that the picture is of
    this.wanted = !this.isCurrent() || "guess" in given;
    this.allowance = OFF_SCREEN_SLICES;
    this.regions = Object.fromEntries(all(root, "[data-region]").map((node) => [node.dataset.region, node]));
    this.sentence = this.regions.status.textContent;
    this.exports = all(root, "[data-save], [data-copy=csv], [data-copy=python]");
    this.work = root.querySelector(".work");
    this.player = new Player(root, () => {
      this.say();
      this.dispatchEvent(new Event("cue"));
    });
    this.editor = new Editor(this);
    this.player.load(false);
    this.linkedFrame = frame;
    if (this.isCurrent()) this.seekLinkedFrame();
    listenToControls(root, this);
    root.addEventListener("click", ({ target }) => {
      // Train or Run, pressed before this link's picture is here, plays once it is.
      if (target.dataset.play && !this.isCurrent()) this.toPlay = target.dataset.control;
    });
    root.querySelector("[data-stop]").addEventListener("click", () => this.stopOrContinue());
    root.querySelector("[data-retry]").addEventListener("click", () => this.broken && this.change({}));
    new IntersectionObserver((entries) => {
      this.visible = this.player.visible = entries.at(-1).isIntersecting;
      this.player.resume();
      this.ask();
    }).observe(root);
    document.addEventListener("visibilitychange", () => this.ask());
    this.refresh();
  }

  // A guess changes no result, so the picture stays true without it.
  isCurrent() {
    const same = (key) => key === "guess" || this.values[key] === this.shown?.[key];
    return Object.keys(this.values).every(same);
  }

  changed() {
    const usual = { ...this.defaults, seed: page.seed };
    return Object.fromEntries(Object.entries(this.values).filter(([key, value]) => value !== usual[key]));
  }

  change(update, { autoplay = true, reveal } = {}) {
    this.values = { ...this.values, ...update };
    // The built picture shows no guess, so making one is no reason to compute it again.
    const isOnlyGuess = Object.keys(update).join() === "guess" && !this.hasResult && this.isCurrent();
    this.wanted ||= !isOnlyGuess;
    Object.assign(this, { stopped: false, autoplay, reveal, linkedFrame: undefined });
    if (this.broken) this.showFailure(null);
    this.ask();
    this.refresh();
    this.dispatchEvent(new Event("change"));
  }

  // Asks Python for something other than a drawing. Resolves with its answer.
  request(message) {
    return new Promise((resolve) => {
      this.tasks.push({ message, resolve });
      this.ask();
    });
  }

  // Resolves once Python has answered, and has drawn what is wanted or made a start on it.
  connect(model) {
    this.model = model;
    model.on("msg:custom", (reply) => this.model === model && this.receive(JSON.parse(reply)));
    return this.request({ task: "hello" });
  }

  disconnect() {
    const interrupted = this.asked;
    if (interrupted?.resolve) this.tasks.unshift(interrupted);
    this.wanted ||= Boolean(this.working || interrupted?.message.task === "show");
    if (this.working) this.shown = null;
    Object.assign(this, { model: null, asked: null, working: false, hasResult: false });
    this.refresh();
  }

  ask() {
    if (!this.model || this.asked) return;
    const isWatched = (this.visible && !document.hidden) || this.allowance > 0;
    const goesOn = this.working && !this.stopped && isWatched;
    if (this.wanted || (goesOn && !this.tasks.length)) {
      this.asked = { message: { task: "show", values: this.values } };
      this.wanted = false;
      this.allowance -= 1;
    } else this.asked = this.tasks.shift();
    if (!this.asked) return;
    this.model.send_msg(JSON.stringify(this.asked.message));
    this.dispatchEvent(new Event("asked"));
  }

  receive(reply) {
    const { message, resolve } = this.asked;
    this.asked = null;
    if (reply.error) this.showFailure(`This figure could not be computed (${reply.error}).`);
    else if (message.task === "show") this.show(reply, message.values);
    resolve?.(reply);
    this.ask();
    this.refresh();
    this.dispatchEvent(new Event("answer"));
  }

  show({ values, notes, more, progress, regions }, asked) {
    // Python's spelling of each value replaces ours, unless the reader has since moved on.
    const accepted = Object.entries(values).filter(([key]) => this.values[key] === asked[key]);
    this.values = { ...this.values, ...Object.fromEntries(accepted) };
    // Only the first request holds values from the link; later ones come from the controls.
    if (!this.hasReadLink) for (const note of notes) addNote(this.root.querySelector("[data-notes]"), note);
    this.hasReadLink = true;
    this.working = more;
    this.work.querySelector("progress").value = progress;
    if (!more) this.allowance = 0;
    if (!regions) return;
    const { status, ...pictures } = regions;
    this.sentence = status;
    this.clearOverdue();
    for (const [name, markup] of Object.entries(pictures)) morph(this.regions[name], markup);
    Object.assign(this, { shown: values, hasResult: true });
    delete this.root.dataset.stale;
    this.player.load(this.autoplay);
    if (!more) this.seekLinkedFrame();
    if (this.toPlay) this.root.querySelector(`[data-control=${this.toPlay}]`).click();
    this.toPlay = null;
    if (this.reveal) this.root.querySelector(`[data-reveals=${this.reveal}]`)?.scrollIntoView({ block: "nearest" });
    if (!more) this.reveal = null;
    this.editor.drawn();
    this.dispatchEvent(new Event("drawn"));
  }

  seekLinkedFrame() {
    if (this.linkedFrame !== undefined) this.player.seek(Number(this.linkedFrame));
    this.linkedFrame = undefined;
  }

  stopOrContinue() {
    this.stopped = !this.stopped;
    this.ask();
    this.refresh();
  }

  showFailure(words) {
    const box = this.root.querySelector("[data-failure]");
    box.hidden = !words;
    box.firstElementChild.textContent = words;
    this.broken = Boolean(words && this.model);
    if (this.broken) Object.assign(this, { working: false, shown: null });
  }

  refresh() {
    showValues(this.root, this.values);
    const { dataset } = this.root;
    const isCurrent = this.isCurrent();
    // Results of other settings are hidden, unless their successors are on the way.
    if (!isCurrent && (!this.model || this.broken || this.stopped)) dataset.stale = "";
    this.markOutdated(!isCurrent);
    this.root.classList.toggle("working", Boolean(this.working));
    for (const button of this.exports) button.disabled = !isCurrent || Boolean(this.working);
    this.work.hidden = !this.working;
    setText(this.work.querySelector("button"), this.stopped ? "Continue" : "Stop");
    if (isCurrent && !this.working) delete dataset.stale;
    this.say();
  }

  // By a timer, because a delayed CSS transition would repaint the figure on every turn of a dial.
  markOutdated(isOutdated) {
    const { classList } = this.root;
    classList.toggle("outdated", isOutdated);
    if (!isOutdated) this.clearOverdue();
    else this.overdueTimer ??= setTimeout(() => classList.add("overdue"), OVERDUE_MS);
  }

  clearOverdue() {
    this.overdueTimer = clearTimeout(this.overdueTimer);
    this.root.classList.toggle("overdue", false);
  }

  say() {
    let words = this.player.earlySentence ?? this.sentence;
    if (this.working) words = this.stopped ? "Stopped before the end." : "Working…";
    else if ("stale" in this.root.dataset) {
      const hasFailed = this.broken || html.dataset.state === "failed";
      words = hasFailed ? "No result for these settings." : "Waiting for Python to compute these settings…";
    }
    setText(this.regions.status, words);
  }
}
