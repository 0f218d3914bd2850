// A figure in somebody else's page: a notebook, or their own Panel app. It lives in Panel's shadow root.
import { Figure } from "./figure.js";

// Hosts name their themes in many ways, but a dark one always has light text.
function isDark(host) {
  const [red, green, blue] = getComputedStyle(host).color.match(/[\d.]+/g).map(Number);
  return red + green + blue > 382;
}

export function render({ model, el }) {
  el.innerHTML = model.markup;
  const room = el.querySelector(".room");
  const figure = new Figure(room.querySelector(".figure"), { seed: model.state.values.seed });
  const followTheme = () => {
    room.classList.toggle("dark", el.isConnected && isDark(el));
    figure.refresh();
  };
  const themes = new MutationObserver(followTheme);
  for (const node of [document.documentElement, document.body]) themes.observe(node, { attributes: true });
  model.on("after_layout", followTheme);
  model.on("remove", () => {
    themes.disconnect();
    figure.disconnect();
    figure.removal.abort();
  });
  room.addEventListener("keydown", (event) => event.stopPropagation()); // or a notebook takes them as shortcuts
  figure.connect(model);
  followTheme();
}
