// The end of a page sets the reader's own guesses beside what happened.
import { gettext } from "../base/words.js";

function make(tag, ...content) {
  const node = document.createElement(tag);
  node.append(...content);
  return node;
}

export function showGuesses(box, figures) {
  let shown = "";
  function show() {
    const guesses = figures.flatMap(({ state }) => Object.values(state.guesses));
    if (shown === JSON.stringify(guesses)) return;
    shown = JSON.stringify(guesses);
    box.hidden = !guesses.length;
    const rows = guesses.map(({ question, guess, outcome }) => {
      const isShare = !/^\d+$/.test(outcome);
      const bar = (words, value) => {
        const line = make("p", make("span", words), make("b", value), make("i"));
        line.style.setProperty("--share", parseInt(value, 10) / 100);
        return line;
      };
      const guessed = isShare ? gettext("{number}%", { number: guess }) : guess;
      return make(
        "li",
        make("p", question),
        bar(gettext("Your guess"), guessed),
        bar(gettext("What happened"), outcome),
      );
    });
    box.replaceChildren(make("h3", gettext("Your guesses")), make("ul", ...rows));
  }
  for (const figure of figures) figure.addEventListener("refresh", show);
  show();
}
