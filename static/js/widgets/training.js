// Draws the film of a training. episodes/training.py describes the attributes that it reads.
import { all } from "../base/dom.js";
import { drawRunner } from "../figure/runner.js";
import { filmOf, frameOf, isAsking, isPlaying, strip } from "../figure/state.js";
import { isWorking } from "../figure/turns.js";

const MOVES = [
  [0, -1],
  [1, 0],
  [0, 1],
  [-1, 0],
];
const WALK = 8; // tiles a second, once the film stands
const DASH = 26; // and while it moves
const REST = 5; // tiles' worth of time between two runs
const reels = new WeakMap(); // for each figure, what it shows

export const isTraining = (state) =>
  !isAsking(state) &&
  (isPlaying(state) || (isWorking(state) && !state.stopped && state.frame === Infinity));

function drawTiles(group, frame) {
  const [where, letters] = group.dataset.cells.split(";");
  const places = where.split(",");
  const first = Math.min(frame * places.length, letters.length - places.length);
  for (const path of group.children) {
    const shapes = JSON.parse(path.dataset.draws);
    const drawn = places.map((place, at) => {
      const shape = shapes[letters[first + at]];
      return shape ? `M${place}${shape}` : "";
    });
    path.setAttribute("d", drawn.join(""));
  }
}

// A closed path is the area between two lines, there and back.
function drawLine([path, whole], frame) {
  const counts = path.dataset.grows.split(",");
  const count = counts[Math.min(frame, counts.length - 1)];
  const points = whole.match(/[\d.]+ [\d.]+/g) ?? ["0 0"];
  const back = whole.endsWith("z") ? points.slice(-count) : [];
  path.setAttribute("d", `M${[...points.slice(0, count), ...back].join(" ")}`);
}

function runAt(node, frame) {
  const [start, ...runs] = node.dataset.runs.split(";");
  const moves = runs[Math.min(frame, runs.length - 1)];
  const route = [start.split(",").map(Number)];
  for (const move of moves.replace("!", ""))
    route.push(route.at(-1).map((value, axis) => value + MOVES[move][axis]));
  return { key: start + moves, start, route, ends: moves.endsWith("!") ? "cheer" : "wince" };
}

// While it learns, each run is finished before the newest agent sets out.
function moveRunners(figure, reel) {
  const { state, root } = figure;
  const [now, isQuick] = [performance.now(), isTraining(state)];
  const seconds = Math.min(now - reel.time, 100) / 1000;
  const going = all(root, "[data-runs]").map((node, side) => {
    const newest = runAt(node, reel.frame);
    let run = reel.runs[side];
    const isOver = isQuick ? run?.along >= run?.route.length + REST : run?.key !== newest.key;
    if (isOver || run?.start !== newest.start || run.isQuick !== isQuick)
      run = reel.runs[side] = { ...newest, along: 0, isQuick };
    if (isAsking(state)) run.along = 0;
    else if (state.setup.isCalm) Object.assign(run, newest, { along: newest.route.length });
    else run.along += seconds * (isQuick ? DASH : WALK);
    node.dataset.ends = run.ends;
    drawRunner(node, run.route, run.along);
    return !isAsking(state) && !state.setup.isCalm && (isQuick || run.along < run.route.length);
  });
  reel.time = now;
  if (going.includes(true) && figure.visible)
    reel.request ??= requestAnimationFrame(() => {
      reel.request = null;
      moveRunners(figure, reel);
    });
}

export function frame(figure, state) {
  const { root } = figure;
  if (!reels.has(figure)) reels.set(figure, { runs: [], time: 0 });
  const reel = reels.get(figure);
  if (reel.picture !== state.picture) {
    const lines = all(root, "[data-grows]").map((path) => [path, path.getAttribute("d") ?? ""]);
    const tiles = all(root, "[data-cells]");
    Object.assign(reel, { picture: state.picture, frame: Infinity, lines, tiles });
  }
  if (!reel.tiles.length) return;
  const shown = filmOf(state) ? Math.floor(frameOf(state)) : reel.frame;
  if (shown !== reel.frame) {
    reel.frame = shown;
    for (const group of reel.tiles) drawTiles(group, shown);
    for (const line of reel.lines) drawLine(line, shown);
  }
  if (!reel.request || !isPlaying(state)) moveRunners(figure, reel);
}

// A press or a drag on the chart goes to the nearest checkpoint.
export function attach(figure) {
  function scrub({ target, clientX, buttons }) {
    if (buttons !== 1 || !target.matches("[data-scrubs]")) return;
    const { x, width } = target.getBoundingClientRect();
    const away = JSON.parse(target.dataset.scrubs).map((at) =>
      Math.abs(x + (at * width) / 100 - clientX),
    );
    figure.act(strip, "seek", away.indexOf(Math.min(...away)));
  }
  for (const type of ["pointerdown", "pointermove"]) figure.root.addEventListener(type, scrub);
}
