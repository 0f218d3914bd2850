// Plays back the outcome that episodes/opening.py worked out for the wall that the reader drops.
import { gettext } from "./words.js";

const STEP_MS = 130;
const box = document.getElementById("opening");
const board = box.querySelector(".board");
const says = box.querySelector(".says");
const [unblocked, ...blocked] = box.querySelectorAll("[data-says]");
const withWayRound = blocked.filter((outcome) => "wayRound" in outcome.dataset);
let shown = unblocked;

function show(outcome) {
  for (const animation of box.getAnimations({ subtree: true })) animation.cancel();
  shown.setAttribute("display", "none");
  outcome.removeAttribute("display");
  shown = outcome;
  const tell = () => (says.textContent = outcome.dataset.says);
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return tell();
  says.textContent = gettext("Off it goes…");
  const runner = outcome.querySelector("[data-route]");
  const places = runner.dataset.route.split(" ");
  const steps = places.length - 1;
  const duration = steps * STEP_MS;
  const moves = places.map((place) => ({ transform: `translate(${place.replace(",", "px,")}px)` }));
  runner.firstChild.animate({ strokeDasharray: [`0 ${steps}`, `${steps} ${steps}`] }, duration);
  for (const late of outcome.querySelectorAll("[data-in], .way-round")) late.animate({ opacity: [0, 0] }, duration);
  runner.lastChild.animate(moves, duration).onfinish = tell;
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
