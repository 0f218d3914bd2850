// A figure in somebody else's page: a notebook, or their own Panel app. It lives in Panel's shadow root.
import { Figure } from "./figure.js";
import { explainTerms } from "../base/terms.js";
import { speak } from "../base/words.js";

// Hosts name their themes in many ways, but a dark one always has light text.
function isDark(host) {
  const [red, green, blue] = getComputedStyle(host)
    .color.match(/[\d.]+/g)
    .map(Number);
  return red + green + blue > 382;
}

export function render({ model, el }) {
  el.innerHTML = model.markup;
  const room = el.querySelector(".room");
  // Figures in two languages may share this script, so each says its own before it draws or listens.
  const words = JSON.parse(room.dataset.words);
  const ownWords = () => speak(room.lang, words);
  for (const type of ["pointerover", "focusin"]) room.addEventListener(type, ownWords);
  ownWords();
  const { values } = model.state;
  const figure = new Figure(room.querySelector(".figure"), {
    link: values,
    seed: values.seed,
    speak: ownWords,
  });
  explainTerms(room, figure.removal.signal);
  const followHeight = () => {
    const isGiven = model.height || /both|height/.test(model.sizing_mode);
    room.classList.toggle("fitted", Boolean(isGiven));
  };
  for (const name of ["height", "sizing_mode"]) model.on(name, followHeight);
  followHeight();
  const followTheme = () => {
    room.classList.toggle("dark", el.isConnected && isDark(el));
    figure.send();
  };
  const themes = new MutationObserver(followTheme);
  for (const node of [document.documentElement, document.body])
    themes.observe(node, { attributes: true });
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
