// What a figure says of itself: its sentence, its progress, and whether its picture can be trusted.
import { all, setText } from "./dom.js";

const OVERDUE_MS = 400; // after which the old picture fades
const STALE = {
  waiting: "These settings need Python. They will be applied when it arrives.",
  failed: "No result for these settings.",
  stopped: "Stopped before the end.",
};
const BUILT = "These numbers were computed when the site was built, by the same code that runs here. Another seed is always computed live.";
const LIVE = "These numbers were computed live, by the Python that is running now.";

export class Status {
  constructor(figure) {
    const find = (selector) => figure.root.querySelector(selector);
    Object.assign(this, { figure, node: find("[data-status]"), work: find(".work"), failure: find("[data-failure]") });
    this.source = find("[data-source]");
    this.exports = all(figure.root, "[data-save], [data-copy=csv], [data-copy=python]");
  }

  show() {
    const { root, picture, state, working, stopped, model, failure } = this.figure;
    const isCurrent = this.figure.isCurrent();
    const error = failure ?? (state.error && `This figure could not be computed (${state.error}).`);
    this.failure.hidden = !error;
    setText(this.failure.firstElementChild, error || "");
    // Results of other settings are hidden, unless their successors are on the way.
    const isPromised = this.figure.promised.has(this.figure.keyOf(this.figure.values));
    const why = !isPromised && (error ? "failed" : stopped ? "stopped" : !model && "waiting");
    if (isCurrent) delete root.dataset.stale;
    else if (why || "stale" in root.dataset || !this.figure.isTouched) root.dataset.stale = why || "working";
    this.markOutdated(!isCurrent);
    root.classList.toggle("working", working);
    root.classList.toggle("stopped", working && Boolean(stopped));
    for (const button of this.exports) button.disabled = !isCurrent || !picture.finished || !picture.exports;
    this.work.hidden = !working;
    this.work.querySelector("progress").value = state.progress ?? 0;
    setText(this.work.querySelector("button"), stopped ? "Continue" : "Stop");
    setText(this.source, isCurrent ? (picture.built ? BUILT : LIVE) : "");
    this.say();
  }

  say() {
    const { root, picture, player, stage, working, stopped } = this.figure;
    let words = picture.asks?.[stage] || (player?.earlySentence ?? picture.status);
    if (working && stopped) words = STALE.stopped;
    else if ("stale" in root.dataset || ((working || root.classList.contains("overdue")) && !this.figure.isCurrent())) words = STALE[root.dataset.stale] ?? "Working…";
    setText(this.node, words);
  }

  drawn() {
    delete this.figure.root.dataset.stale;
    this.clearOverdue();
  }

  // By a timer, because a delayed CSS transition would repaint the figure on every turn of a dial.
  markOutdated(isOutdated) {
    const { classList } = this.figure.root;
    classList.toggle("outdated", isOutdated);
    if (!isOutdated) this.clearOverdue();
    else this.overdueTimer ??= setTimeout(() => (classList.add("overdue"), this.say()), OVERDUE_MS);
  }

  clearOverdue() {
    this.overdueTimer = clearTimeout(this.overdueTimer);
    this.figure.root.classList.toggle("overdue", false);
  }
}
