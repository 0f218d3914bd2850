// One figure: it holds the state, sends it events, and connects it to app/ui/component.py.
/* global WIDGETS */
import { listenToControls } from "./controls.js";
import { addNote } from "../base/dom.js";
import { Drawing } from "./drawing.js";
import { Editor } from "../editor/editor.js";
import { offerExploring } from "./explore.js";
import { offerExports } from "./exports.js";
import { keepFingerClear } from "./finger.js";
import {
  answer,
  backward,
  begin,
  change,
  isAsking,
  isCurrent,
  isPlaying,
  keyOf,
  onward,
  phaseOf,
  settled,
  strip,
  tick,
} from "./state.js";
import { showTips } from "./tips.js";
import {
  answered,
  connected,
  disconnected,
  failed,
  pictured,
  takeTurn,
  withBest,
} from "./turns.js";

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export class Figure extends EventTarget {
  // `link` is what the address says of it, and `kept` its state before a reload.
  // `allowance` is how many turns it may work while it is off screen. `speak` chooses its language, in a page that has several.
  constructor(
    root,
    { link = {}, kept, seed, hide = [], allowance = Infinity, speak = () => {} } = {},
  ) {
    super();
    const own = JSON.parse(root.dataset.setup);
    const usual = { ...own.defaults, ...own.start, ...(seed && { seed }) };
    const setup = { ...own, usual, hide: [...own.hide, ...hide], isCalm: reducedMotion.matches };
    Object.assign(this, { root, allowance, speak, name: root.dataset.figure, id: root.dataset.id });
    this.state = begin(setup, link, kept);
    this.unchecked = Object.keys(link);
    this.removal = new AbortController(); // takes our listeners off the window when a notebook drops the figure
    this.built = new Map(); // pictures that were drawn when the site was built, by `keyOf`
    this.promised = new Set(); // the keys of those, and of any that are yet to be fetched
    this.sequel = null; // { title, open }: what its page has after the main path's end
    this.widgets = WIDGETS;
    this.editor = new Editor(this);
    this.drawing = new Drawing(this);
    for (const attach of [
      listenToControls,
      offerExploring,
      offerExports,
      showTips,
      ...WIDGETS.map((widget) => widget.attach),
    ])
      attach(this);
    new IntersectionObserver((entries) => {
      this.visible = entries.at(-1).isIntersecting;
      this.send();
    }).observe(root);
    const { signal } = this.removal;
    this.addEventListener("refresh", keepFingerClear(root, signal)); // last, when all is drawn
    document.addEventListener("visibilitychange", () => this.send(), { signal });
    reducedMotion.addEventListener(
      "change",
      () => (this.state.setup.isCalm = reducedMotion.matches),
      { signal },
    );
    root.figure = this;
    this.send();
  }

  get values() {
    return this.state.values;
  }

  get key() {
    return keyOf(this.state.setup, this.values);
  }

  // The only way that the state changes. With no event, it is just drawn again.
  send(event = (state) => state, ...details) {
    const before = this.state;
    this.speak();
    let state = event(before, ...details);
    // Python doesn't send again a picture that it has sent, though we may have shown another since.
    state = withBest(state, [
      this.built.get(keyOf(state.setup, state.values)),
      this.model?.picture,
    ]);
    state = this.state = takeTurn(
      settled(state),
      (this.visible && !document.hidden) || this.allowance > 0,
    );
    if (state.turn && state.turn !== before.turn) {
      this.allowance -= 1;
      this.model.turn = state.turn.message;
      this.emit("asked");
    }
    this.drawing.follow();
    this.animate();
    this.emit("refresh");
  }

  // The same, for what the reader does.
  act(event, ...details) {
    const before = this.state;
    this.isTouched = true;
    this.send(event, ...details);
    this.emit("change");
    return this.state.values !== before.values;
  }

  change(update, options) {
    this.act(change, update, options);
  }

  // No frame is asked for unless something is moving on screen.
  animate() {
    if (this.request || !isPlaying(this.state) || this.visible === false) return;
    const started = performance.now();
    this.request = requestAnimationFrame(() => {
      this.request = null;
      const seconds = Math.min(performance.now() - started, 100) / 1000;
      const next = tick(this.state, seconds);
      if (!isPlaying(next)) return this.act(() => next);
      this.state = next;
      this.drawing.frame();
      this.animate();
    });
  }

  // For slides: one beat on or back. Each says whether there was one.
  forward() {
    const button = [...this.root.querySelectorAll(".controls .primary")].find(
      (each) => each.offsetParent,
    );
    if (isPlaying(this.state)) this.act((state) => tick(state, Infinity));
    else if (isAsking(this.state) && button) button.click();
    else if (isAsking(this.state)) this.act(answer);
    else if (phaseOf(this.state) === "playing") this.act(strip, "seek", Infinity);
    else return this.act(onward);
    return true;
  }

  back() {
    return this.act(backward);
  }

  // Resolves once Python has taken the link's settings, and has drawn them or made a start.
  connect(model) {
    const on = (name, handle) => model.on(name, () => this.model === model && handle(model[name]));
    this.model = model;
    // The picture that a turn asked for waits for that turn's state, which is right behind it.
    // So Python has its next turn before we start to draw.
    on("picture", (picture) => {
      if (!this.state.turn || !isCurrent({ ...this.state, picture })) this.send(pictured, picture);
    });
    on("state", (python) => {
      // Only the first turn holds values from the link; the rest come from the controls.
      for (const name of this.unchecked.splice(0))
        if (python.notes[name])
          addNote(this.root.querySelector("[data-notes]"), python.notes[name]);
      this.send(answered, python);
      this.emit("answer");
    });
    this.emit("connect");
    this.send(connected, model.state);
    return new Promise((resolve) =>
      this.state.turn ? this.addEventListener("answer", resolve, { once: true }) : resolve(),
    );
  }

  disconnect() {
    this.model = null;
    this.send(disconnected);
  }

  // Why there is no Python, or null while it is running or on its way.
  showFailure(words) {
    this.send(failed, words);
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

  emit(type) {
    this.dispatchEvent(new Event(type));
  }
}
