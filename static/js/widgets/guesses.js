// Takes the reader's sketch, shows their guess in the picture, and replies to it. app/ui/guesses.py makes the parts.
import { all, setText } from "../base/dom.js";
import { compared, heightsOf, percent } from "../figure/guess.js";
import { isAsking, isCurrent, phaseOf } from "../figure/state.js";
import { gettext } from "../base/words.js";

const KEY_STEP = 5;
const handlesOf = (sketch) => all(sketch, "i");
const clamp = (value, most) => Math.max(0, Math.min(most, value));

// The first touch draws a level line, which later ones bend.
function bend(figure, sketch, from, to, height) {
  const old = heightsOf(figure.values.prediction);
  const heights = handlesOf(sketch).map((_, at) =>
    (at - from) * (at - to) <= 0 || !(at in old) ? clamp(Math.round(height), 100) : old[at],
  );
  figure.handle = to;
  figure.change({ prediction: heights.join("*") });
}

function draw(figure, { target, type, buttons, pointerId, clientX, clientY }) {
  if (!target.matches(".sketch") || !isAsking(figure.state)) return;
  if (type === "pointerdown") return target.setPointerCapture(pointerId); // it may be a scroll
  if (type === "pointermove" && !buttons) return;
  const { top, height } = target.getBoundingClientRect();
  const away = handlesOf(target).map((handle) => {
    const { x, width } = handle.getBoundingClientRect();
    return Math.abs(x + width / 2 - clientX);
  });
  const at = away.indexOf(Math.min(...away));
  const from = figure.stroke === pointerId ? figure.handle : at; // a quick stroke skips some
  figure.stroke = type === "pointermove" && pointerId;
  // A handle that the stroke has just left keeps its height.
  bend(figure, target, from + Math.sign(at - from), at, 100 - (100 * (clientY - top)) / height);
}

function press(figure, event) {
  const { target, key } = event;
  const move = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[key];
  if (!move || !target.matches(".sketch") || !isAsking(figure.state)) return;
  event.preventDefault();
  const at = clamp((figure.handle ?? 0) + move[0], handlesOf(target).length - 1);
  const height = heightsOf(figure.values.prediction)[at] ?? 50;
  bend(figure, target, at, at, height + KEY_STEP * move[1]);
}

function showSketch(figure, sketch) {
  const [handles, heights] = [handlesOf(sketch), heightsOf(figure.values.prediction)];
  const at = figure.handle ?? 0;
  const points = handles.map((handle, each) => {
    handle.style.bottom = `${heights[each] ?? 50}%`;
    handle.className = each === at ? "held" : "";
    return `${parseFloat(handle.style.left)},${100 - (heights[each] ?? 50)}`;
  });
  sketch.querySelector("polyline").setAttribute("points", points.join(" "));
  sketch.classList.toggle("drawn", heights.length > 0);
  sketch.inert = !isAsking(figure.state);
  sketch.tabIndex = 0;
  sketch.ariaValueNow = heights[at] ?? 50;
  sketch.ariaValueText = heights.length
    ? gettext("{y} at {x}", { y: percent(heights[at]), x: handles[at].dataset.x })
    : gettext("none");
}

function show(figure) {
  const { root, state, values } = figure;
  for (const sketch of all(root, ".sketch")) showSketch(figure, sketch);
  for (const flag of all(root, "[data-flag]")) {
    const stops = JSON.parse(flag.dataset.flag);
    const at = stops.indexOf(Number(values.prediction));
    flag.hidden = at < 0;
    flag.style.setProperty("--at", at / (stops.length - 1));
  }
  const reply = root.querySelector("[data-replies]");
  if (!reply) return;
  // The reply is to the outcome that the guess was first set beside, and to no later one.
  const record = state.guesses[values.step];
  const isDue =
    record?.seed === values.seed &&
    isCurrent(state) &&
    phaseOf(state) === "told" &&
    (record.key === figure.key || record.outcome.kind === "count") &&
    record.outcome.is === state.picture.outcome?.is;
  const words = isDue && compared(record);
  const replies = JSON.parse(reply.dataset.replies);
  setText(reply, words ? gettext(replies[Number(words.guess === words.outcome)], words) : "");
}

export function attach(figure) {
  for (const type of ["pointerdown", "pointermove", "pointerup"])
    figure.root.addEventListener(type, (event) => draw(figure, event));
  figure.root.addEventListener("keydown", (event) => press(figure, event));
  figure.addEventListener("refresh", () => show(figure));
}
