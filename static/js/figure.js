// One figure: the browser's half of app/ui/component.py.
// The settings are the Viewer's parameters. All that is kept here is `edits`, those that Python has not yet taken.
// One turn is under way at a time and the next carries the newest edits, so a drag ends on its last value.
/* global WIDGETS */
import { listenToControls, showValues } from "./controls.js";
import { addNote, all, isAtStage, morph } from "./dom.js";
import { Editor } from "./editor.js";
import { offerExploring } from "./explore.js";
import { offerExports } from "./exports.js";
import { Player } from "./player.js";
import { Status } from "./status.js";
import { showTips } from "./tips.js";

export class Figure extends EventTarget {
  // `edits` and `frame` come from a link. `seed` is the one that Start over goes back to.
  // `allowance` is how many turns it may work while it is off screen.
  constructor(root, { edits = {}, frame, seed, allowance = Infinity } = {}) {
    super();
    const setup = JSON.parse(root.dataset.setup);
    Object.assign(this, { root, setup, edits, allowance, name: root.dataset.figure, linkedFrame: frame });
    this.usual = { ...setup.defaults, ...(seed && { seed }) };
    this.state = { values: setup.defaults };
    this.removal = new AbortController(); // takes our listeners off the window when a notebook drops the figure
    this.status = new Status(this);
    this.picture = { ...setup.picture, finished: !setup.unfinished, status: this.status.node.textContent };
    this.built = new Map(); // pictures that were drawn when the site was built, by `keyOf`
    this.promised = new Set(); // the keys of those, and of any that are yet to be fetched
    this.player = new Player(this);
    this.editor = new Editor(this);
    listenToControls(root, this);
    for (const attach of [offerExploring, offerExports, showTips, ...WIDGETS.map((widget) => widget.attach)]) attach(this);
    root.addEventListener("click", ({ target }) => {
      // Train or Run, pressed before this link's picture is here, plays once it is.
      if (target.dataset.play && !this.isCurrent()) this.toPlay = target.dataset.control;
    });
    root.querySelector("[data-stop]").addEventListener("click", () => this.stopOrContinue());
    root.querySelector("[data-retry]").addEventListener("click", () => this.state.error && this.change({}));
    new IntersectionObserver((entries) => {
      this.visible = entries.at(-1).isIntersecting;
      this.player.resume();
      this.takeTurn();
    }).observe(root);
    document.addEventListener("visibilitychange", () => this.takeTurn(), { signal: this.removal.signal });
    for (const type of ["beforeprint", "afterprint"]) {
      addEventListener(type, () => {
        this.isPrinting = type === "beforeprint";
        this.player.print(this.isPrinting);
        this.refresh();
      }, { signal: this.removal.signal });
    }
    this.refresh();
    this.player.load(false);
    if (this.isCurrent()) this.seekLinkedFrame();
  }

  get values() {
    return { ...this.state.values, ...this.edits };
  }

  get stage() {
    const stage = /^[0-7]$/.test(this.values.stage) ? Number(this.values.stage) : 0;
    return this.isPrinting ? Math.max(stage, this.setup.lastStage) : stage;
  }

  get working() {
    // A turn's picture arrives just before its state, and then knows better.
    if (this.isCurrent()) return !this.picture.finished && Boolean(this.state.working || this.turn);
    return Boolean(this.state.working);
  }

  // The settings that a picture depends on, less those at their defaults.
  keyOf(values) {
    const { defaults, undrawn } = this.setup;
    const changed = Object.keys(defaults).filter((name) => !undrawn.includes(name) && values[name] !== defaults[name]);
    return changed.sort().map((name) => `${name}=${values[name]}`).join("&");
  }

  isCurrent() {
    return Boolean(this.picture.values) && this.keyOf(this.picture.values) === this.keyOf(this.values);
  }

  changed() {
    return Object.fromEntries(Object.entries(this.values).filter(([name, value]) => value !== this.usual[name]));
  }

  // Blocks whose `data-reveals` has a word of `reveal` are scrolled into view once they are drawn.
  change(update, { autoplay = true, reveal } = {}) {
    const [stage, wasCurrent, key] = [this.stage, this.isCurrent(), this.keyOf(this.values)];
    this.edits = { ...this.edits, ...update };
    if (key !== this.keyOf(this.values)) this.stopped = false;
    this.state = { ...this.state, error: null };
    Object.assign(this, { isTouched: true, toPlay: null, autoplay, reveal, linkedFrame: undefined });
    this.refresh();
    if (wasCurrent && this.isCurrent()) {
      if (stage !== this.stage) this.player.load(autoplay);
      this.scrollToChange();
    } else this.useBuilt();
    this.takeTurn();
    this.emit("change");
  }

  reach(stage, options) {
    if (stage > this.stage) this.change({ stage: String(stage) }, options);
  }

  useBuilt() {
    const picture = this.built.get(this.keyOf(this.values));
    if (picture && !(this.isCurrent() && this.picture.finished)) this.draw(picture);
    else if (this.isCurrent()) this.player.load(this.autoplay);
    this.refresh();
  }

  // Resolves once Python has taken the link's settings, and has drawn them or made a start.
  connect(model) {
    const on = (name, handle) => model.on(name, () => this.model === model && handle(model[name]));
    Object.assign(this, { model, turn: null, turns: model.state.turn });
    on("picture", (picture) => this.receivePicture(picture));
    on("state", (state) => this.receiveState(state));
    this.state = model.state;
    if (model.picture.values) this.draw(model.picture);
    this.emit("connect");
    this.takeTurn();
    this.refresh();
    return new Promise((resolve) => (this.turn ? this.addEventListener("answer", resolve, { once: true }) : resolve()));
  }

  // The next Python starts from the defaults, so every setting is an edit again.
  disconnect() {
    const edits = Object.entries(this.values).filter(([name, value]) => value !== this.setup.defaults[name]);
    Object.assign(this, { model: null, turn: null, edits: Object.fromEntries(edits), state: { values: this.setup.defaults } });
    this.refresh();
  }

  takeTurn() {
    if (!this.model || this.turn || this.state.error) return;
    const isWatched = (this.visible && !document.hidden) || this.allowance > 0;
    const isDone = this.isCurrent() && this.picture.finished;
    const work = (!isDone || this.state.working) && !this.stopped;
    if (!Object.keys(this.edits).length && !(work && isWatched)) return;
    this.allowance -= 1;
    this.turn = this.model.turn = { number: ++this.turns, edits: this.edits, work };
    this.emit("asked");
  }

  receiveState(state) {
    const { turn } = this;
    const stage = this.stage;
    if (state.turn === turn?.number) {
      // Python's spelling of each value replaces ours, unless the reader has since moved on.
      const untaken = Object.entries(this.edits).filter(([name, value]) => value !== turn.edits[name]);
      if (!state.error) this.edits = Object.fromEntries(untaken);
      this.turn = null;
      // Only the first turn holds values from the link; later ones come from the controls.
      if (!this.hasReadLink) for (const note of state.notes) addNote(this.root.querySelector("[data-notes]"), note);
      this.hasReadLink = true;
    } else if (this.keyOf(state.values) !== this.keyOf(this.state.values)) {
      Object.assign(this, { stopped: false, autoplay: true }); // Python has set a parameter
    }
    this.state = state;
    this.refresh();
    if (stage !== this.stage) this.player.load(true);
    // Python doesn't send again a picture that it has sent, though we may have shown a built one since.
    if (!this.isCurrent() && this.model.picture.values) this.receivePicture(this.model.picture);
    this.takeTurn();
    this.emit("answer");
  }

  // During a drag, pictures of the values that it passed are shown too, but never over the right one.
  receivePicture(picture) {
    const isRight = this.keyOf(picture.values) === this.keyOf(this.values);
    const isShown = this.isCurrent() && (!isRight || this.picture.finished);
    if (picture !== this.picture && !isShown && (isRight || this.turn)) this.draw(picture);
  }

  draw(picture) {
    this.picture = picture;
    for (const node of all(this.root, "[data-region]")) morph(node, picture[node.dataset.region]);
    this.status.drawn();
    this.refresh();
    this.player.load(this.autoplay);
    if (picture.finished) this.seekLinkedFrame();
    if (this.toPlay && this.isCurrent() && picture.finished) {
      const button = this.root.querySelector(`[data-control=${this.toPlay}]`);
      this.toPlay = null;
      button?.click();
    }
    if (this.isCurrent()) this.scrollToChange();
    this.editor.drawn();
    this.emit("drawn");
  }

  scrollToChange() {
    const names = this.reveal?.split(" ") ?? [];
    const isMeant = (node) => node.dataset.reveals.split(" ").some((name) => names.includes(name));
    const block = all(this.root, "[data-reveals]").find((node) => isMeant(node) && isAtStage(node, this.stage));
    block?.scrollIntoView({ block: "nearest" });
    if (block || this.picture.finished) this.reveal = null;
  }

  seekLinkedFrame() {
    if (this.linkedFrame !== undefined) this.player.seek(Number(this.linkedFrame));
    this.linkedFrame = undefined;
  }

  stopOrContinue() {
    this.stopped = !this.stopped;
    this.takeTurn();
    this.refresh();
  }

  // Resolves with what Python made of a pasted or uploaded maze, once there is a Python.
  importMaze(source) {
    return new Promise((resolve) => {
      const number = Math.random();
      const send = () => {
        const { model } = this;
        const read = () => {
          if (model.imported.number !== number) return;
          model.off("imported", read);
          this.removeEventListener("connect", send);
          resolve(model.imported);
        };
        model.on("imported", read);
        model.upload = { ...source, number };
      };
      this.addEventListener("connect", send); // again, if Python restarts before it answers
      if (this.model) send();
    });
  }

  // Why there is no Python, or null while it is running or on its way.
  showFailure(words) {
    this.failure = words;
    this.refresh();
  }

  refresh() {
    if (this.root.dataset.stage !== String(this.stage)) this.root.dataset.stage = this.stage;
    showValues(this);
    this.status.show();
    this.emit("refresh");
  }

  emit(type) {
    this.dispatchEvent(new Event(type));
  }
}
