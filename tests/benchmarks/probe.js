// Added to a page before its own script, to time it from the inside. It works on the release's pages too.
window.readyAt = new Promise((resolve) => {
  new MutationObserver(() => document.documentElement.dataset.state === "ready" && resolve(performance.now()))
    .observe(document, { subtree: true, attributeFilter: ["data-state"] });
});

// The do-nothing slider borrows the first figure's line to Python, and asks for nothing.
let echo;
addEventListener("mazegap:stage", ({ detail: model }) => {
  if (model.figure !== "home-field" || !model.state) return;
  let answered;
  model.on("state", () => answered?.());
  echo = () => new Promise((resolve) => {
    answered = resolve;
    model.turn = { number: -Math.random(), edits: {}, work: false };
  });
});

const nextFrame = () => new Promise(requestAnimationFrame);
// A message posted from a frame's callback arrives just after that frame is painted.
const painted = async () => {
  await nextFrame();
  const { port1, port2 } = new MessageChannel();
  await new Promise((resolve) => ((port1.onmessage = resolve), port2.postMessage(0)));
};

function move(slider, position) {
  slider.value = position;
  slider.dispatchEvent(new Event("input", { bubbles: true }));
}

const until = (figure, isDone) =>
  new Promise((resolve, reject) => {
    setTimeout(reject, 100_000, new Error(`${figure.dataset.figure} never got there`));
    const check = () => isDone() && resolve(observer.disconnect());
    const observer = new MutationObserver(check);
    observer.observe(figure, { attributeFilter: ["class"], childList: true, subtree: true });
    check();
  });
const finished = (figure) => until(figure, () => !figure.matches(".outdated, .working"));

// Browsers deliver a drag's input at the start of a frame, so that is when the clock starts.
async function timed(act) {
  await nextFrame();
  const started = performance.now();
  await act();
  await painted();
  return performance.now() - started;
}

// There and back over the whole range, and in turns with the do-nothing slider if asked.
window.moveSliders = async (moves, withIdle) => {
  const figure = document.querySelector("#diversity-dial .figure");
  const dial = figure.querySelector("input[data-setting=n]");
  const idle = Object.assign(document.createElement("input"), { type: "range", max: dial.max });
  figure.before(idle);
  idle.scrollIntoView();
  await finished(figure);
  const times = { dial: [], idle: [] };
  for (let count = 0, direction = 1; count < moves; count += 1) {
    if (dial.value === dial.max) direction = -1;
    if (dial.value === "0") direction = 1;
    const position = Number(dial.value) + direction;
    times.dial.push(await timed(() => (move(dial, position), finished(figure))));
    if (withIdle) times.idle.push(await timed(() => (move(idle, position), echo())));
  }
  idle.remove();
  return times;
};

// Every stop of every slider, every choice and every switch, each from the defaults.
window.singleMoves = async (most = Infinity) => {
  const figure = document.querySelector(".figure");
  const moves = [...figure.querySelectorAll("input[data-setting]:not([data-setting=guess])")].flatMap((input) => {
    const { type, value, min, max, checked, dataset } = input;
    const find = () => figure.querySelector(`input[data-setting=${dataset.setting}]${type === "radio" ? `[value="${value}"]` : ""}`);
    if (type !== "range") return type === "radio" && checked ? [] : [() => find().click()];
    const stops = Array.from({ length: max - min + 1 }, (_, index) => Number(min) + index);
    return stops.filter((stop) => stop !== Number(value)).map((stop) => () => move(find(), stop));
  });
  const times = [];
  for (const act of moves.slice(0, most)) {
    times.push(await timed(() => (act(), finished(figure))));
    figure.querySelector("[data-resets]")?.click();
    await finished(figure);
    figure.closest("section").querySelector(".spoiler")?.click(); // so that there is something to paint
    await finished(figure);
  }
  return times;
};

// From a press of the button for new mazes to a sentence about them that has a percentage in it.
window.firstSentences = async (presses) => {
  const figure = document.querySelector(".figure");
  const sentence = figure.querySelector(".verdict [role=status]");
  const hasResult = () => !figure.matches(".outdated") && /\d%/.test(sentence.textContent);
  const times = [];
  for (let count = 0; count < presses; count += 1) {
    times.push(await timed(() => (figure.querySelector("[data-control=seed]").click(), until(figure, hasResult))));
  }
  return times;
};

window.chooseLearner = async (learner) => {
  const figure = document.querySelector("#gap-chart .figure");
  figure.scrollIntoView();
  await finished(figure);
  return timed(() => (figure.querySelector(`input[value=${learner}]`).click(), finished(figure)));
};

window.race = async (races) => {
  const figure = document.querySelector("#race .figure");
  figure.scrollIntoView();
  for (let count = 0; count < races; count += 1) {
    figure.querySelector("[data-next*=draw]").click();
    await finished(figure);
  }
};
