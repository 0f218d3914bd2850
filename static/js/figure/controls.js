// Turns the use of a figure's controls into events, and shows its values on them. app/ui/controls.py makes them.
import { NEAREST, all, setText } from "../base/dom.js";
import { listenToStrip } from "./player.js";
import { change, go, onward, startOver, strip, takeBack, use } from "./state.js";
import { stopOrContinue } from "./turns.js";
import { gettext } from "../base/words.js";

const controlOf = (node) => node.closest("[data-control]")?.dataset.control;

export function listenToControls(figure) {
  const { root } = figure;
  root.addEventListener("input", ({ target }) => {
    const { setting, stops } = target.dataset;
    if (target.matches(".dots input")) figure.act(go, target.value);
    if (!setting) return;
    let { value } = target;
    if (target.type === "checkbox") value = Number(target.checked);
    else if (stops) value = JSON.parse(stops)[value];
    const also = (target.selectedOptions?.[0] ?? target).closest("[data-set]");
    const others = JSON.parse(also?.dataset.set ?? "{}");
    figure.act(use, controlOf(target), { sets: { ...others, [setting]: String(value) } });
  });

  root.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (!button) return;
    const before = { ...root.dataset };
    const { does, stop, retry, restart, further, undo } = button.dataset;
    if (does) figure.act(use, controlOf(button), JSON.parse(does));
    else if (further) figure.act(go, further);
    else if (button.matches(".next")) figure.act(onward) || figure.sequel?.open();
    else if (restart !== undefined) figure.act(startOver);
    else if (undo !== undefined) figure.act(takeBack);
    else if (stop !== undefined) figure.act(stopOrContinue);
    else if (retry !== undefined && figure.state.python?.error) figure.act(change, {});
    const isMoved =
      before.step !== root.dataset.step ||
      (before.phase === "asking") !== (root.dataset.phase === "asking");
    if (isMoved || restart !== undefined) closeDrawers(root);
    // On a phone, Next lies a screen below the question that it brings.
    if (before.step !== root.dataset.step && root.getBoundingClientRect().top < 0)
      root.scrollIntoView();
  });

  root.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target.type === "radio") event.preventDefault(); // or its form would be sent
    const along = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (along && event.target.dataset.further) {
      const ways = all(root, "[data-further]:not([hidden])"); // which are one Tab stop
      ways.at((ways.indexOf(event.target) + along) % ways.length).focus();
      event.preventDefault();
    }
    const drawer = event.key === "Escape" && root.querySelector(".tools > [open]");
    if (!drawer) return;
    event.stopImmediatePropagation(); // a second Escape leaves full screen
    closeDrawers(root);
  });
  // It is opened here and not by the browser, so that it is in view before the next tap can come.
  root.addEventListener("click", (event) => {
    const details = event.target.closest("summary")?.parentNode;
    if (!details) return;
    event.preventDefault();
    if (details.dataset.drawer) closeDrawers(root, details);
    details.open = !details.open;
    if (details.open) (details.querySelector(".drawer") ?? details).scrollIntoView(NEAREST);
  });
  listenToStrip(root, (act, value) => figure.act(strip, act, value));
}

export function closeDrawers(root, kept) {
  for (const drawer of all(root, ".tools > [open]").filter((each) => each !== kept)) {
    if (drawer.matches(":focus-within")) drawer.firstChild.focus({ preventScroll: true });
    drawer.open = false;
  }
}

export function guessInWords(guess, unit) {
  if (guess === "-1") return gettext("none");
  return unit === "%" ? gettext("{number}%", { number: guess }) : guess;
}

// The reader's latest values win over those that an earlier picture was drawn with.
export function showValues(root, values) {
  for (const label of all(root, "[data-shows]")) {
    const { shows, words } = label.dataset;
    setText(label, JSON.parse(words)[values[shows]] ?? values[shows]);
  }
  for (const label of all(root, "[data-guess]"))
    setText(label, guessInWords(values.guess, label.dataset.guess));
  root.classList.toggle("guessed", (values.guess ?? "-1") !== "-1");
  for (const input of all(root, "[data-setting]")) {
    const value = values[input.dataset.setting];
    if (input.type === "checkbox") input.checked = value === "1";
    else if (input.type === "radio") input.checked = value === input.value;
    else if (input.type === "range") showOnSlider(input, value);
    else input.value = value;
  }
}

function showOnSlider(input, value) {
  if (value === "" || !Number.isFinite(Number(value))) return;
  const distances = JSON.parse(input.dataset.stops ?? "null")?.map((stop) =>
    Math.abs(stop - value),
  );
  input.value = distances ? distances.indexOf(Math.min(...distances)) : value;
  input.style.setProperty("--fill", (input.value - input.min) / (input.max - input.min || 1));
  input.setAttribute("aria-valuetext", input.nextElementSibling.textContent);
}
