// Added to a page before its own script, to time it from the inside. It works on the release's pages too.
window.readyAt = new Promise((resolve) => {
  new MutationObserver(
    () => document.documentElement.dataset.state === "ready" && resolve(performance.now()),
  ).observe(document, { subtree: true, attributeFilter: ["data-state"] });
});

// The do-nothing slider borrows the first figure's line to Python, and asks for nothing.
let echo;
addEventListener("mazegap:stage", ({ detail: model }) => {
  if (model.figure !== "home-field" || !model.state) return;
  let answered;
  model.on("state", () => answered?.());
  echo = () =>
    new Promise((resolve) => {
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
    setTimeout(reject, 300_000, new Error(`${figure.dataset.figure} never got there`));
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
  const findDial = () => figure.querySelector("input[data-setting=n]");
  if (figure.dataset.phase === "asking") figure.querySelector(".controls .primary").click();
  await until(figure, findDial);
  const dial = findDial();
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

// Gives a control a value, as a reader would, and returns the one that it had.
function set(figure, name, value) {
  const inputs = [...figure.querySelectorAll(`[data-setting=${name}]`)];
  const [input] = inputs;
  const before =
    { radio: () => inputs.find((each) => each.checked)?.value, checkbox: () => input.checked }[
      input?.type
    ]?.() ?? input?.value;
  if (input?.type === "radio") inputs.find((each) => each.value === value)?.click();
  else if (input?.type === "checkbox") input.checked === value || input.click();
  else if (input) move(input, value);
  return before;
}

function choicesOf({ type, value, min, max, checked, options }) {
  if (type === "checkbox") return [!checked];
  if (type === "radio") return checked ? [] : [value];
  const all = options
    ? [...options].map((option) => option.value)
    : Array.from({ length: max - min + 1 }, (_, index) => String(Number(min) + index));
  return all.filter((each) => each !== value);
}

// In each step, every stop of every slider, every choice and every switch, each undone before the next.
window.singleMoves = async () => {
  const figure = document.querySelector(".figure");
  const steps = [];
  for (const dot of figure.querySelectorAll(".dots input")) {
    const times = [];
    steps.push(times);
    dot.click();
    await finished(figure);
    const inputs = [
      ...figure.querySelectorAll("[data-region] [data-setting]:not([data-setting=guess])"),
    ];
    for (const [name, value] of inputs.flatMap((input) =>
      choicesOf(input).map((each) => [input.dataset.setting, each]),
    )) {
      let before;
      times.push(await timed(() => ((before = set(figure, name, value)), finished(figure))));
      set(figure, name, before);
      await finished(figure);
    }
  }
  return steps;
};

// Each step in turn, at a seed of its own: the wait for a sentence with a number in it, or for the end.
window.firstNumbers = async () => {
  const root = document.querySelector(".figure");
  const sentence = root.querySelector("[data-status]");
  const hasResult = () =>
    !root.matches(".outdated") && (/\d/.test(sentence.textContent) || !root.matches(".working"));
  const { steps, usual } = root.figure.state.setup;
  const times = {};
  for (const [at, { name, sets }] of steps.entries()) {
    const values = { ...usual, ...sets, step: name, stage: "7", seed: String(7 + at) };
    const show = () => root.figure.change(values, { plays: false }); // a film would hold them back
    times[name] = await timed(() => (show(), until(root, hasResult)));
  }
  return times;
};

window.chooseLearner = async (learner) => {
  const figure = document.querySelector("#gap-chart .figure");
  figure.scrollIntoView();
  await finished(figure);
  delete figure.querySelector(`[value=${learner}]`).dataset.set; // which would change the number of runs
  return timed(() => (set(figure, "learner", learner), finished(figure)));
};

window.race = async (races) => {
  const figure = document.querySelector("#race .figure");
  figure.scrollIntoView();
  for (let count = 0; count < races; count += 1) {
    if (figure.matches(".playing")) figure.figure.forward();
    figure.querySelector("button[data-control=draw]").click();
    await finished(figure);
  }
};
