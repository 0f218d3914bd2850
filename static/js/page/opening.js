// Plays back the outcome that episodes/opening.py worked out for the wall that the reader drops.
import { drawRunner, routeOf } from "../figure/runner.js";
import { gettext } from "../base/words.js";

const STEP_MS = 130;
const box = document.getElementById("opening");
const board = box.querySelector(".board");
const says = box.querySelector(".says");
const [unblocked, ...blocked] = box.querySelectorAll("[data-says]");
const withWayRound = blocked.filter((outcome) => "wayRound" in outcome.dataset);
let shown = unblocked;
let request;

function show(outcome) {
  cancelAnimationFrame(request);
  shown.setAttribute("display", "none");
  outcome.removeAttribute("display");
  shown = outcome;
  const runner = outcome.querySelector("[data-route]");
  const route = routeOf(runner);
  const started = matchMedia("(prefers-reduced-motion: reduce)").matches
    ? -Infinity
    : performance.now();
  says.textContent = gettext("Off it goes…");
  (function draw() {
    const frame = (performance.now() - started) / STEP_MS;
    const isOver = frame >= Math.max(route.length - 1, 1);
    drawRunner(runner, route, frame);
    for (const late of outcome.querySelectorAll("[data-in], .way-round"))
      late.style.opacity = Number(isOver);
    if (isOver) says.textContent = outcome.dataset.says;
    else request = requestAnimationFrame(draw);
  })();
}

board.addEventListener("click", ({ clientX, clientY }) => {
  const tap = new DOMPoint(clientX, clientY).matrixTransform(board.getScreenCTM().inverse());
  const distances = blocked.map((outcome) => {
    const [x, y] = outcome.dataset.blocks.split(",");
    return Math.hypot(x - tap.x, y - tap.y);
  });
  show(blocked[distances.indexOf(Math.min(...distances))]);
});
// Each press drops the wall a few tiles farther on, where a way round is left.
box.querySelector("[data-drop]").addEventListener("click", () => {
  const choices = withWayRound.length ? withWayRound : blocked;
  show(choices[(choices.indexOf(shown) + 3) % choices.length]);
});
box.querySelector("[data-lift]").addEventListener("click", () => show(unblocked));
show(unblocked);
