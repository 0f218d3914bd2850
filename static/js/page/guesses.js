// The end of a page sets the reader's own guesses beside what happened.
import { all } from "../base/dom.js";
import { keptInTab } from "../base/tab.js";
import { compared } from "../figure/guess.js";
import { gettext } from "../base/words.js";

function make(tag, ...content) {
  const node = document.createElement(tag);
  node.append(...content);
  return node;
}

// A slide starts each of the three cases unanswered, for the next class.
export function keepChoices() {
  for (const choice of all(document, "section:not(.slide) > .dossiers input")) {
    const name = `case.${choice.name}`;
    choice.checked ||= keptInTab(name) === choice.value;
    choice.addEventListener("change", () => keptInTab(name, choice.value));
  }
}

export function showGuesses(box, figures) {
  let shown = "";
  function show() {
    const guesses = figures.flatMap(({ state }) => Object.values(state.guesses));
    if (shown === JSON.stringify(guesses)) return;
    shown = JSON.stringify(guesses);
    box.hidden = !guesses.length;
    const rows = guesses.map((record) => {
      const { guess, outcome, shares } = compared(record);
      const bar = (words, value, share) => {
        const line = make("p", make("span", words), make("b", value), shares ? make("i") : "");
        line.style.setProperty("--share", share);
        return line;
      };
      return make(
        "li",
        make("p", record.question),
        bar(gettext("Your guess"), guess, shares?.[0]),
        bar(gettext("What happened"), outcome, shares?.[1]),
      );
    });
    box.replaceChildren(make("h3", gettext("Your guesses")), make("ul", ...rows));
  }
  for (const figure of figures) figure.addEventListener("refresh", show);
  show();
}
