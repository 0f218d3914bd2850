// Opens the doors of the room that episodes/labs/doors.py draws. The setting `tried` holds the tries.
import { all, setText } from "../base/dom.js";
import { change } from "../figure/state.js";
import { gettext, ngettext } from "../base/words.js";

const LETTERS = "ABCD";

// The room on show, and for each room of this seed the doors `tried` and what was `earned` on getting out.
function gameOf({ root, state }) {
  const box = root.querySelector("[data-doors]");
  if (!box) return null;
  const game = JSON.parse(box.dataset.doors);
  const rooms = {};
  for (const entry of state.values.tried.split("*")) {
    const [, seed, room, letters] = /^(\d+)\.(\d+)\.([A-D]+)$/.exec(entry) ?? [];
    if (Number(seed) !== game.seed || !(room - 1 in game.doors)) continue;
    const tried = [...new Set(letters)].map((letter) => LETTERS.indexOf(letter));
    const locked = tried.indexOf(game.doors[room - 1]);
    rooms[room] =
      locked < 0
        ? { tried }
        : { tried: tried.slice(0, locked + 1), earned: game.discount ** locked };
  }
  const door = game.doors[game.room - 1];
  return { ...game, door, rooms, tried: [], ...rooms[game.room], buttons: all(box, "button") };
}

function tryDoor(figure, button) {
  const { seed, room, rooms, tried, earned, buttons } = gameOf(figure);
  const chosen = buttons.indexOf(button);
  if (earned || tried.includes(chosen)) return;
  const entries = Object.entries({ ...rooms, [room]: { tried: [...tried, chosen] } }).map(
    ([number, each]) => `${seed}.${number}.${each.tried.map((door) => LETTERS[door]).join("")}`,
  );
  figure.act(change, { tried: entries.join("*") });
}

function report({ discount, rooms, tried, earned, buttons }) {
  const short = (value) => Number(value.toFixed(2));
  if (!tried.length)
    return gettext("Your score, or return, starts at 1. Each locked door costs a fifth of it.");
  const door = buttons[tried.at(-1)].textContent;
  if (!earned)
    return gettext("Door {door} is locked. Your return can now be {most} at most.", {
      door,
      most: short(discount ** tried.length),
    });
  const returns = Object.values(rooms)
    .map((each) => each.earned)
    .filter(Boolean);
  const mean = short(returns.reduce((sum, each) => sum + each) / returns.length);
  const opens = gettext("Door {door} opens. Your return is {earned}.", {
    door,
    earned: short(earned),
  });
  if (returns.length === 1) return opens;
  return `${opens} ${ngettext("Your average over {n} room is {mean}.", "Your average over {n} rooms is {mean}.", returns.length, { mean })}`;
}

function show(figure) {
  const game = gameOf(figure);
  if (!game) return;
  game.buttons.forEach((button, each) => {
    const state = game.tried.includes(each) ? (each === game.door ? "open" : "locked") : "shut";
    const door = button.textContent;
    const names = {
      shut: gettext("Door {door}", { door }),
      open: gettext("Door {door}, open", { door }),
      locked: gettext("Door {door}, locked", { door }),
    };
    button.className = state;
    button.setAttribute("aria-label", names[state]);
    button.setAttribute("aria-disabled", Boolean(game.earned) || state !== "shut");
  });
  setText(figure.root.querySelector(".says"), report(game));
}

export function attach(figure) {
  figure.root.addEventListener(
    "click",
    ({ target }) => target.matches("[data-doors] button") && tryDoor(figure, target),
  );
  figure.addEventListener("refresh", () => show(figure));
}
