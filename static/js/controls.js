// Turns the controls that app/ui/controls.py makes into changes of settings, and back.
import { all, setText } from "./dom.js";

const stopsOf = (input) => input.dataset.stops && JSON.parse(input.dataset.stops);

export function listenToControls(root, figure) {
  root.addEventListener("input", ({ target }) => {
    const { setting, set } = target.dataset;
    if (!setting) return;
    let { value } = target;
    if (target.type === "checkbox") value = Number(target.checked);
    else if (target.dataset.stops) value = stopsOf(target)[value];
    figure.change({ ...JSON.parse(set ?? "{}"), [setting]: String(value) });
  });
  root.addEventListener("click", ({ target }) => {
    const { set, next, pick, closes } = target.closest("button")?.dataset ?? {};
    if (!set && !next && !pick) return;
    const update = pick ? { pick } : JSON.parse(set ?? "{}");
    if (next) {
      const [setting, first, last] = JSON.parse(next);
      const value = Number(figure.values[setting]);
      update[setting] = String(value < last ? value + 1 : first);
    }
    if (closes) root.querySelector("[data-pick][aria-pressed=true]")?.focus();
    figure.change(update, { reveal: pick ? "pick" : next && JSON.parse(next)[0] });
  });
}

// The reader's latest values win over those that an earlier answer was drawn with.
export function showValues(root, values) {
  for (const input of all(root, "input[data-setting]")) {
    const value = values[input.dataset.setting];
    if (input.type === "checkbox") input.checked = value === "1";
    else if (input.type === "radio") input.checked = value === input.value;
    else showOnSlider(input, value);
  }
}

function showOnSlider(input, value) {
  if (value === "" || !Number.isFinite(Number(value))) return;
  const distances = stopsOf(input)?.map((stop) => Math.abs(stop - value));
  input.value = distances ? distances.indexOf(Math.min(...distances)) : value;
  input.style.setProperty("--fill", (input.value - input.min) / (input.max - input.min || 1));
  const label = input.parentNode.querySelector("[data-shows]");
  const isNoGuess = input.dataset.setting === "guess" && value === "-1";
  setText(label, isNoGuess ? "no guess" : value + (label.dataset.unit ?? ""));
  input.setAttribute("aria-valuetext", label.textContent);
}
