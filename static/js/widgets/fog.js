// Moves the reader's own piece through the fog that episodes/fog.py draws.
const ARROW_KEYS = ["ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft"]; // in the order of the moves
const SWIPE_PX = 18;

export function attach({ root }) {
  const runs = new WeakMap();
  let pressed = null;

  // The run on show, if there is one and it has not ended.
  const current = () => {
    const box = root.querySelector("[data-fog]:not(.lifted)");
    if (box && !runs.has(box)) runs.set(box, new FogRun(box));
    return runs.get(box);
  };

  root.addEventListener("keydown", (event) => {
    const move = ARROW_KEYS.indexOf(event.key);
    const isOurs = event.target.closest("[data-fog], [data-control=you], [data-control=draw]");
    if (move < 0 || !isOurs || event.altKey || event.ctrlKey || event.metaKey || !current()) return;
    event.preventDefault();
    current().move(move);
  });
  root.addEventListener("click", ({ target }) => {
    const { move, giveUp } = target.closest("[data-fog] button")?.dataset ?? {};
    if (move) current()?.move(Number(move));
    if (giveUp !== undefined) current()?.end("You gave up.");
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
    if (Math.abs(right) > Math.abs(down)) current()?.move(right > 0 ? 1 : 3);
    else if (down) current()?.move(down > 0 ? 2 : 0);
  });
}

class FogRun {
  constructor(box) {
    this.box = box;
    this.course = JSON.parse(box.dataset.fog);
    this.route = [this.course.start];
  }

  move(move) {
    const { tiles, goal, budget, arrivals } = this.course;
    const from = tiles[this.route.at(-1)];
    const place = from.to[move];
    if (!place) return this.say(`That is a wall. ${from.says}`);
    const steps = this.route.push(place) - 1;
    this.draw(place, budget - steps);
    if (place === goal) this.end(arrivals[steps]);
    else if (steps === budget) this.end(`You used up your ${budget} steps.`);
    else this.say(tiles[place].says);
  }

  draw(place, stepsLeft) {
    const find = (selector) => this.box.querySelector(selector);
    const { to, angle } = this.course.tiles[place];
    const [x, y] = place.split(",");
    find(".board").style.setProperty("--x", `${x}px`);
    find(".board").style.setProperty("--y", `${y}px`);
    find("polyline").setAttribute("points", this.route.join(" "));
    find(".needle").setAttribute("transform", `rotate(${angle})`);
    find(".stat b").textContent = stepsLeft;
    this.box.querySelectorAll(".mist text").forEach((dots, move) => {
      const visits = this.route.filter((tile) => tile === to[move]).length;
      dots.textContent = visits > 3 ? visits : "•".repeat(visits);
    });
  }

  end(words) {
    // The buttons are about to go, and must not take the focus with them.
    if (this.box.matches(":focus-within")) this.box.querySelector(".foggy").focus({ preventScroll: true });
    this.box.classList.add("lifted");
    this.say(`${words} ${this.course.others}`);
  }

  say(words) {
    this.box.querySelector(".says").textContent = words;
  }
}
