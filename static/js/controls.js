// Turns the controls that app/ui/controls.py makes into changes of settings, and back.
import { all, isAtStage, setText } from "./dom.js";

const stopsOf = (input) => input.dataset.stops && JSON.parse(input.dataset.stops);

export function listenToControls(root, figure) {
  // `name` is the setting that the control is about, whose effect is brought into view.
  function use(control, update, name) {
    const stage = Number(control.dataset.toStage);
    if (stage > figure.stage) update.stage = String(stage);
    if (!Object.keys(update).length) return;
    figure.change(update, { reveal: [name ?? Object.keys(update), update.stage && "stage"].flat().join(" ") });
    keepFocus(control, figure);
  }

  root.addEventListener("input", ({ target }) => {
    const { setting, set } = target.dataset;
    if (!setting) return;
    let { value } = target;
    if (target.type === "checkbox") value = Number(target.checked);
    else if (target.dataset.stops) value = stopsOf(target)[value];
    use(target, { ...JSON.parse(set ?? "{}"), [setting]: String(value) }, setting);
  });
  // Before the player hears of it, so that a button may both move to a stage and play.
  root.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (!button) return;
    const { set, next, resets } = button.dataset;
    const update = resets === undefined ? JSON.parse(set ?? "{}") : { ...figure.usual };
    const [setting, first, last] = JSON.parse(next ?? "[]");
    if (next) {
      const value = Number(figure.values[setting]);
      update[setting] = String(value >= first && value < last ? value + 1 : first);
    }
    use(button, update, setting);
  }, true);
}

// A button that the new stage has hidden hands the keyboard to the next control, not to the top of the page.
function keepFocus(control, figure) {
  if (isAtStage(control, figure.stage)) return;
  const controls = all(figure.root, "button, input, summary").filter((each) => !each.disabled && each.offsetParent);
  const follows = (each) => control.compareDocumentPosition(each) & Node.DOCUMENT_POSITION_FOLLOWING;
  (controls.find((each) => each.matches(".primary")) ?? controls.find(follows) ?? controls[0])?.focus({ preventScroll: true });
}

// The reader's latest values win over those that an earlier picture was drawn with.
export function showValues({ root, values, stage, setup }) {
  for (const label of all(root, "[data-shows]")) {
    const { shows, words, unit = "" } = label.dataset;
    setText(label, JSON.parse(words ?? "{}")[values[shows]] ?? values[shows] + unit);
  }
  for (const node of all(root, "[data-if-changed]")) {
    node.hidden = values[node.dataset.ifChanged] === setup.defaults[node.dataset.ifChanged];
  }
  for (const input of all(root, "input[data-setting]")) {
    const value = values[input.dataset.setting];
    if ("lockedFrom" in input.dataset) input.disabled = stage >= Number(input.dataset.lockedFrom);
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
  input.setAttribute("aria-valuetext", input.parentNode.querySelector("[data-shows]").textContent);
}
