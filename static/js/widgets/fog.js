// Moves the reader's own piece through the fog that episodes/fog.py draws. The run is a note in the figure's state.
import { all, setText } from "../base/dom.js";
import { isCurrent, note } from "../figure/state.js";
import { gettext } from "../base/words.js";

const ARROW_KEYS = ["ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft"]; // in the order of the moves
const SWIPE_PX = 18;

function runOf({ root, state }) {
  const view = isCurrent(state) && root.querySelector("[data-fog]");
  if (!view) return null;
  const course = JSON.parse(view.dataset.fog);
  const { route, isBlocked, hasGivenUp } =
    state.notes.fog?.maze === course.maze ? state.notes.fog : { route: [course.start] };
  const [place, steps] = [route.at(-1), route.length - 1];
  let ending = hasGivenUp && gettext("You gave up.");
  if (place === course.goal) ending = course.arrivals[steps];
  else if (steps === course.budget) ending = gettext("You used up your {n} steps.", { n: steps });
  return { view, course, route, place, steps, isBlocked, ending };
}

export function sentence(figure) {
  const run = runOf(figure);
  if (!run || run.ending) return run?.ending;
  const { says } = run.course.tiles[run.place];
  return run.isBlocked ? `${gettext("That is a wall.")} ${says}` : run.steps ? says : undefined;
}

function draw(figure) {
  const run = runOf(figure);
  if (!run) return;
  const { view, course, route, place, steps } = run;
  const { to, angle } = course.tiles[place];
  const [x, y] = place.split(",");
  figure.root.classList.toggle("lifted", Boolean(run.ending));
  view.firstChild.style.setProperty("--x", `${x}px`);
  view.firstChild.style.setProperty("--y", `${y}px`);
  view.querySelector("polyline").setAttribute("points", route.join(" "));
  view.querySelector(".needle").setAttribute("transform", `rotate(${angle})`);
  const mood = place === course.goal ? "cheer" : run.isBlocked || run.ending ? "wince" : "look";
  for (const face of all(view, "[data-face]"))
    face.setAttribute("display", face.dataset.face === mood ? "inline" : "none");
  setText(figure.root.querySelector(".in-fog .stat b"), String(course.budget - steps));
  all(view, ".mist text").forEach((dots, move) => {
    const visits = route.filter((tile) => tile === to[move]).length;
    setText(dots, visits > 3 ? String(visits) : "•".repeat(visits));
  });
}

export function attach(figure) {
  const { root } = figure;
  let pressed = null;

  // With no move, the reader gives up. Says whether there was a run to go on with.
  function go(move) {
    const run = runOf(figure);
    if (!run || run.ending) return false;
    const place = run.course.tiles[run.place].to[move];
    const hadFocus = root.matches(":focus-within");
    const route = place ? [...run.route, place] : run.route;
    figure.act(note, "fog", {
      maze: run.course.maze,
      route,
      isBlocked: !place,
      hasGivenUp: move === undefined,
    });
    if (!runOf(figure).ending) return true;
    if (hadFocus) run.view.focus({ preventScroll: true });
    return true;
  }

  figure.addEventListener("refresh", () => draw(figure));
  root.addEventListener("keydown", (event) => {
    const move = ARROW_KEYS.indexOf(event.key);
    const isOurs = event.target.closest("[data-fog], .controls");
    if (move >= 0 && isOurs && !event.altKey && !event.ctrlKey && !event.metaKey && go(move))
      event.preventDefault();
  });
  root.addEventListener("click", ({ target }) => {
    const { move, giveUp } = target.dataset;
    if (move) go(Number(move));
    if (giveUp !== undefined) go();
  });
  root.addEventListener("pointerdown", (event) => {
    const picture = event.target.closest(".foggy");
    pressed = picture && !event.button ? event : null;
    if (pressed) picture.setPointerCapture(event.pointerId);
  });
  // A swipe moves that way, and a tap moves toward the side that was tapped.
  root.addEventListener("pointerup", (event) => {
    const picture = event.target.closest(".foggy");
    if (!pressed || !picture) return;
    const { x, y, width, height } = picture.getBoundingClientRect();
    const offsets = [
      [event.clientX - pressed.clientX, event.clientY - pressed.clientY],
      [event.clientX - x - width / 2, event.clientY - y - height / 2],
    ];
    pressed = null;
    const [right, down] = offsets.find((offset) => Math.hypot(...offset) >= SWIPE_PX) ?? [0, 0];
    if (Math.abs(right) > Math.abs(down)) go(right > 0 ? 1 : 3);
    else if (down) go(down > 0 ? 2 : 0);
  });
}
