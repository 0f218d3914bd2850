// Added to the article before its own script, to time it from the inside.
window.readyAt = new Promise((resolve) => {
  new MutationObserver(() => document.documentElement.dataset.state === "ready" && resolve(performance.now()))
    .observe(document, { subtree: true, attributeFilter: ["data-state"] });
});

// The do-nothing slider borrows the first figure's line to Python, and asks for nothing.
let onEcho;
let sendEcho;
addEventListener("mazegap:stage", (event) => {
  const model = event.detail;
  if (model.figure !== "home-field" || model.isBorrowed === true) return;
  event.stopImmediatePropagation();
  sendEcho = () => model.send_msg('{"task":"hello"}');
  const on = (type, listener) => model.on(type, (reply) => (onEcho ?? listener)(reply));
  const detail = { figure: model.figure, isBorrowed: true, on, send_msg: (message) => model.send_msg(message) };
  dispatchEvent(new CustomEvent("mazegap:stage", { detail }));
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

const drawn = (figure) =>
  new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (!figure.matches(".outdated")) resolve(observer.disconnect());
    });
    observer.observe(figure, { attributeFilter: ["class"] });
  });

// Browsers deliver a drag's input at the start of a frame, so that is when the clock starts.
async function timed(act) {
  await nextFrame();
  const started = performance.now();
  await act();
  const answered = performance.now() - started;
  await painted();
  return { answered, painted: performance.now() - started };
}

// There and back over the whole range, in turns with the do-nothing slider.
window.moveSliders = async (moves) => {
  const figure = document.querySelector("#diversity-dial .figure");
  const dial = figure.querySelector("input");
  const idle = Object.assign(document.createElement("input"), { type: "range", max: dial.max });
  figure.before(idle);
  idle.oninput = sendEcho;
  idle.scrollIntoView();
  const times = { dial: [], idle: [] };
  for (let count = 0, direction = 1; count < moves; count += 1) {
    if (dial.value === dial.max) direction = -1;
    if (dial.value === "0") direction = 1;
    const position = Number(dial.value) + direction;
    times.dial.push(await timed(() => (move(dial, position), drawn(figure))));
    times.idle.push(await timed(() => new Promise((resolve) => ((onEcho = resolve), move(idle, position)))));
  }
  idle.remove();
  return times;
};

window.race = async (races) => {
  const figure = document.querySelector("#race .figure");
  figure.scrollIntoView();
  for (let count = 0; count < races; count += 1) {
    figure.querySelector("[data-control=draw]").click();
    await drawn(figure);
  }
};
