// Works the main button of episodes/playground.py, and taps on its mazes.
// The setting `at` is the checkpoint that is looked into or examined. Choosing one pauses training.
import { all } from "../base/dom.js";
import { END, paused } from "../figure/film.js";
import {
  answer,
  change,
  frameOf,
  isAsking,
  isCurrent,
  keyOf,
  strip,
  use,
} from "../figure/state.js";
import { isWorking } from "../figure/turns.js";
import { isTraining } from "./training.js";
import { gettext } from "../base/words.js";

const ARROWS = { ArrowUp: [0, -1], ArrowRight: [1, 0], ArrowDown: [0, 1], ArrowLeft: [-1, 0] };
const SETTLE_MS = 180; // after a scrub, before Python is asked about the new checkpoint

function runOf({ root, state }) {
  const node = isCurrent(state) && root.querySelector("[data-training]");
  if (!node) return null;
  const run = JSON.parse(node.dataset.training);
  const now = run.steps[Math.floor(frameOf(state))];
  const last = Number(state.values.steps);
  const at = now === last ? "-1" : String(now);
  let mode = now < last || isWorking(state) ? "paused" : "done";
  if (
    mode === "done" &&
    (run.longer.steps === state.values.steps || state.setup.hide.includes("steps"))
  )
    mode = "over";
  if (isTraining(state)) mode = "training";
  return {
    ...run,
    now,
    at,
    isChosen: at === state.values.at,
    mode: isAsking(state) ? "asking" : mode,
  };
}

// Stays on this frame, whose agent becomes the chosen one.
function choose(state, run, update) {
  const exam = run.isChosen ? state.values.exam : "0";
  const next = change(state, { exam, ...update, at: run.at }, { plays: false });
  const frame = run.at === "-1" ? END : Math.floor(frameOf(state));
  return { ...next, ...paused(frame) };
}

function press(state, run) {
  const frame = frameOf(state);
  if (run.mode === "asking")
    return use(state, "train", { sets: state.values.at === "0" ? run.afresh : {} });
  if (run.mode === "done") return use(state, "", { sets: run.longer, plays: [run.from, END] });
  if (run.mode === "over") return strip(state, "play");
  if (run.mode === "paused")
    return { ...use(state, "", { sets: run.afresh, plays: [frame, END] }), stopped: false };
  if (!isWorking(state)) return { ...state, ...paused(Math.floor(frame)) };
  return { ...choose(state, run, {}), stopped: run.isChosen };
}

export function sentence(figure) {
  const run = runOf(figure);
  if (run && figure.root.classList.contains("awaiting"))
    return gettext("That needs Python. It will be shown when Python arrives.");
  if (!run || run.mode === "asking") return undefined;
  if (run.mode === "training") return figure.state.picture.film?.early[0][1];
  if (run.isChosen) return figure.state.picture.answer;
  const steps = run.now.toLocaleString(figure.root.closest("[lang]").lang);
  return gettext("This is the agent after {steps} steps of training.", { steps });
}

export function frame(figure) {
  const run = runOf(figure);
  if (!run) return;
  const { root } = figure;
  if (root.dataset.run !== run.mode) root.dataset.run = run.mode;
  root.classList.toggle("unchosen", !run.isChosen);
}

export function attach(figure) {
  if (figure.name !== "playground") return;
  const { root } = figure;
  let [picture, timer, waiting] = [];

  // Only Python can look inside, so until it has come the picture stays, and the wish waits.
  function ask(update) {
    const run = runOf(figure);
    // Keys may come faster than pictures.
    if (!run)
      return (
        update.tile && figure.act((state) => ({ ...state, values: { ...state.values, ...update } }))
      );
    const next = choose(figure.state, run, update);
    const isBuilt = figure.promised.has(keyOf(next.setup, next.values));
    waiting = !figure.state.python && !isBuilt && update;
    root.classList.toggle("awaiting", Boolean(waiting));
    figure.act((state) => (waiting ? state : next));
  }

  figure.addEventListener("refresh", () => {
    const [{ state }, run] = [figure, runOf(figure)];
    clearTimeout(timer);
    if (!run) return;
    const isPreset = state.values.step !== "train";
    for (const box of all(root, "[data-leaves]"))
      box.dataset.set = JSON.stringify(isAsking(state) && !isPreset ? {} : run.leaves);
    const chosen = state.values.at === "-1" ? -1 : run.steps.indexOf(run.chosen);
    const isNew = picture !== state.picture;
    picture = state.picture;
    if (isNew && chosen >= 0 && !isAsking(state)) {
      const stopped = state.stopped || (run.ready && !picture.finished);
      return figure.send((now) => ({ ...now, ...paused(chosen), stopped }));
    }
    const { tile, exam, at } = state.values;
    const isBehind = !run.isChosen && (tile !== "-1" || exam === "1" || at !== "-1");
    if (waiting && state.python) timer = setTimeout(ask, 0, waiting);
    else if (isBehind && run.mode !== "training" && run.mode !== "asking" && run.ready)
      timer = setTimeout(ask, SETTLE_MS, {});
  });

  // The free tile that is nearest to `[x, y]`, of those that pass the test.
  function tap(board, [x, y], isAllowed = () => true) {
    const { side, cols } = board.dataset;
    const places = board.querySelector("[data-cells]").dataset.cells.split(";")[0].split(",");
    const away = ([col, row]) => Math.hypot(col - x, row - y);
    const [nearest] = places
      .map((place) => place.split(" ").map(Number))
      .filter(isAllowed)
      .sort((a, b) => away(a) - away(b));
    if (nearest) ask({ exam: "0", side, tile: String(nearest[1] * cols + nearest[0]) });
  }
  const boardOf = (node) =>
    !figure.state.setup.hide.includes("inside") && node.closest("[data-side]");

  root.addEventListener("click", ({ target, clientX, clientY }) => {
    const [run, board] = [runOf(figure), boardOf(target)];
    if (target.closest("button")) root.classList.toggle("awaiting", (waiting = false));
    if (target.closest("[data-opens]")) root.querySelector("[data-drawer=more] > summary").click();
    if (target.closest("[data-closes]")) ask({ exam: "0", tile: "-1", side: "new" });
    if (target.closest("[data-control=exam]")) ask({ exam: "1", tile: "-1", side: "new" });
    if (target.closest("[data-control=train]"))
      figure.act((state) => (run ? press(state, run) : answer(state)));
    if (!board) return;
    const toMaze = board.firstChild.getScreenCTM().inverse();
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toMaze);
    tap(board, [x, y]);
  });
  root.addEventListener("keydown", (event) => {
    const [board, way] = [boardOf(event.target), ARROWS[event.key]];
    if (!board || !way || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const [{ tile, side }, { cols }] = [figure.values, board.dataset];
    const start = board.querySelector("[data-runs]").dataset.runs.split(";")[0].split(",");
    if (tile === "-1" || side !== board.dataset.side) return tap(board, start);
    const [x, y] = [tile % cols, Math.floor(tile / cols)];
    tap(
      board,
      [x + way[0], y + way[1]],
      ([col, row]) => (col - x) * way[0] + (row - y) * way[1] > 0,
    );
  });
}
