// Makes a figure's card show its state. Nothing here changes that state.
import { showValues } from "./controls.js";
import { all, morph, setText } from "../base/dom.js";
import { Player } from "./player.js";
import {
  filmOf,
  frameOf,
  isAsking,
  isCurrent,
  isListed,
  isPlaying,
  isReached,
  lastFrame,
  neighbour,
  pathOf,
  phaseOf,
  sentenceOf,
  skipTo,
  stepOf,
} from "./state.js";
import { EVERYTHING } from "./steps.js";
import { isWorking } from "./turns.js";
import { gettext } from "../base/words.js";

const OVERDUE_MS = 400; // after which the old picture fades

function setData(node, name, value) {
  if (!value) delete node.dataset[name];
  else if (node.dataset[name] !== String(value)) node.dataset[name] = value;
}

export class Drawing {
  constructor(figure) {
    const { root, state } = figure;
    Object.assign(this, { figure, root, picture: state.picture, player: new Player(root) });
    this.find = (selector) => root.querySelector(selector);
    const hidden = state.setup.hide.map(
      (control) => `[data-id="${figure.id}"] [data-control="${control}"]{display:none!important}`,
    );
    root.append(Object.assign(document.createElement("style"), { textContent: hidden.join("") }));
    // Paper can't be pressed, so it shows the answer.
    const { signal } = figure.removal;
    addEventListener("beforeprint", () => this.frame(skipTo(figure.state, EVERYTHING)), { signal });
    addEventListener("afterprint", () => this.frame(), { signal });
  }

  follow() {
    const { figure, root } = this;
    const { state } = figure;
    const focused = root.getRootNode().activeElement;
    const hadFocus = root.contains(focused);
    const isNew = state.picture !== this.picture;
    if (isNew) {
      this.picture = state.picture;
      for (const node of all(root, "[data-region]"))
        morph(node, state.picture.regions[node.dataset.region]);
      this.clearOverdue();
    }
    if (isNew || !this.hasDrawn) this.player.load();
    root.dataset.step = stepOf(state).name;
    this.condition(state, isNew);
    showValues(root, state.values);
    this.wayOn(state);
    this.frame();
    if (hadFocus) this.keepFocus(focused);
    const isFirst = !this.hasDrawn;
    this.hasDrawn = true;
    if ((isNew || isFirst) && state.picture) figure.editor.drawn();
  }

  // All that changes as the film plays.
  frame(state = this.figure.state) {
    const { root, figure } = this;
    figure.speak();
    const length = filmOf(state) && lastFrame(state);
    this.player.show({
      frame: frameOf(state),
      length,
      isPlaying: isPlaying(state),
      speed: state.speed,
      isLive: Boolean(filmOf(state)),
    });
    for (const widget of figure.widgets) widget.frame?.(figure, state);
    setData(root, "phase", phaseOf(state));
    this.lead(state);
    const { stale } = root.dataset;
    const own =
      isCurrent(state) && figure.widgets.map((each) => each.sentence?.(figure)).find(Boolean);
    let words;
    if (own) words = own;
    else if (state.stopped && isWorking(state)) words = gettext("Stopped before the end.");
    else if (stale === "waiting")
      words = gettext("These settings need Python. They will be applied when it arrives.");
    else if (stale === "failed") words = gettext("No result for these settings.");
    else if (
      stale ||
      (!isCurrent(state) && (isWorking(state) || root.classList.contains("overdue")))
    )
      words = gettext("Working…");
    else if (isCurrent(state)) words = sentenceOf(state);
    if (words !== undefined) setText(this.find("[data-status]"), words);
  }

  // A step's second paragraph stays while its film is played again.
  lead(state) {
    const isTold = phaseOf(state) === "told" && isCurrent(state) && state.picture.finished;
    for (const lead of all(this.root, "[data-lead]")) {
      lead.toggleAttribute("hidden", lead.dataset.lead !== stepOf(state).name);
      if (!lead.hidden && (isTold || isAsking(state))) lead.classList.toggle("told", isTold);
    }
  }

  // Results of other settings never pass for these. They go at once, unless their successors are on the way.
  condition(state, isNew) {
    const { figure, root } = this;
    const { picture, python, stopped, failure } = state;
    const [current, working] = [isCurrent(state), isWorking(state)];
    const error =
      failure ??
      (python?.error &&
        gettext("This figure could not be computed ({cause}).", { cause: python.error }));
    this.find("[data-failure]").hidden = !error;
    setText(this.find("[data-failure] p"), error || "");
    const why =
      !figure.promised.has(figure.key) &&
      (error ? "failed" : stopped ? "stopped" : !python && "waiting");
    const isElsewhere = picture?.values.step !== state.values.step;
    const isHidden =
      isElsewhere || picture.film || (root.dataset.stale && !isNew) || !figure.isTouched;
    setData(root, "stale", !current && (why || (isHidden && "working")));
    // Without Python, the picture that the reader was looking at stays, faded, and they can go back.
    if (current) this.seen = { picture, side: isAsking(state) ? "asking" : "answered" };
    const isHeld =
      !current && ["waiting", "failed"].includes(why) && this.seen?.picture === picture;
    setData(root, "held", isHeld && this.seen.side);
    this.find("[data-undo]").parentNode.hidden = !isHeld || Boolean(this.find(".canvas"));
    root.classList.toggle("elsewhere", !current && isElsewhere);
    root.classList.toggle("outdated", !current);
    root.classList.toggle("working", working);
    root.classList.toggle("stopped", working && stopped);
    if (current) this.clearOverdue();
    // By a timer, because a delayed CSS transition would repaint the figure on every turn of a dial.
    else
      this.overdueTimer ??= setTimeout(
        () => (root.classList.add("overdue"), this.frame()),
        OVERDUE_MS,
      );
    this.find(".work").hidden = !working;
    this.find(".work progress").value = python?.progress ?? 0;
    setText(this.find("[data-stop]"), stopped ? gettext("Continue") : gettext("Stop"));
    const source = picture?.built
      ? gettext(
          "These numbers were computed when the site was built, by the same code that runs here. Another seed is always computed live.",
        )
      : gettext("These numbers were computed live, by the Python that is running now.");
    setText(this.find("[data-source]"), current ? source : "");
  }

  clearOverdue() {
    this.overdueTimer = clearTimeout(this.overdueTimer);
    this.root.classList.toggle("overdue", false);
  }

  wayOn(state) {
    const [here, path] = [stepOf(state), pathOf(state)];
    const named = (name) => state.setup.steps.find((step) => step.name === name);
    for (const dot of all(this.root, ".dots input")) {
      const step = named(dot.value);
      dot.checked = step === here;
      dot.disabled = !isReached(state, step);
      dot.parentNode.hidden = !path.includes(step) || path.length < 2;
    }
    const ways = all(this.root, "[data-further]");
    for (const way of ways) {
      way.hidden = !isListed(state, named(way.dataset.further));
      way.ariaCurrent = way.dataset.further === here.name ? "step" : null;
    }
    const stop = ways.find((way) => way.ariaCurrent) ?? ways.find((way) => !way.hidden);
    for (const way of ways) way.tabIndex = way === stop ? 0 : -1;
    const next = neighbour(state, 1) ?? this.figure.sequel;
    const button = this.find(".next");
    button.hidden = !next || (isAsking(state) && !here.further);
    button.classList.toggle("back", here.further);
    if (!next) return;
    const { title } = next;
    setText(
      button,
      here.further ? gettext("Back: {title}", { title }) : gettext("Next: {title}", { title }),
    );
  }

  // A control that has gone hands the keyboard to the next one, not to the top of the page.
  keepFocus(focused) {
    const isUsable = (node) =>
      node.isConnected &&
      !node.disabled &&
      node.getClientRects().length &&
      getComputedStyle(node).visibility === "visible";
    if (
      focused.isConnected &&
      focused.matches("input[type=range][data-setting]") &&
      this.root.dataset.phase === this.phase
    )
      return;
    this.phase = this.root.dataset.phase;
    if (isUsable(focused) || focused.matches(".canvas")) return;
    if (focused.matches("[aria-pressed]")) this.picked = `[data-does='${focused.dataset.does}']`; // of a wall, for when it is back
    const places = [
      `[data-wall] ${this.picked ?? "[hidden]"}`,
      ".controls .primary",
      ".controls :is(button, input)",
      ".next",
      ".dots :checked",
    ];
    places
      .flatMap((place) => all(this.root, place))
      .find(isUsable)
      ?.focus({ preventScroll: true });
  }
}
