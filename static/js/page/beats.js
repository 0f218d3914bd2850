// What a clicker does on a slide before it turns to the next. Each says whether it did anything.
import { all } from "../base/dom.js";

// The opening's wall is dropped, or lifted again.
function wall(slide, by) {
  const isDown = Boolean(slide.querySelector("#opening [data-blocks]:not([display])"));
  const button = slide.querySelector(by > 0 ? "#opening [data-drop]" : "#opening [data-lift]");
  if (!button || isDown === by > 0) return false;
  button.click();
  return true;
}

// A case gives the reply to each of its choices, from the worst to the best.
function replies(slide, by) {
  const choices = ["no", "partly", "yes"].flatMap((value) =>
    all(slide, `.dossier [value=${value}]`),
  );
  const at = choices.findIndex((choice) => choice.checked);
  if (at + by < -1 || at + by >= choices.length) return false;
  for (const choice of choices) choice.checked = choice === choices[at + by];
  return true;
}

// Words that do not fit at the smallest size go by in pages.
function pages(slide, by) {
  const words = slide.querySelector(".words");
  const top = words?.scrollTop;
  if (!words || words.scrollHeight <= words.clientHeight + 1) return false;
  words.scrollBy(0, by * 0.8 * words.clientHeight);
  return Math.abs(words.scrollTop - top) > 1;
}

// After a step's answer come its `beats` (app/ui/steps.py), but for those whose control is hidden.
function settings(figure, by) {
  const { values, setup } = figure.state;
  const step = setup.steps.find((each) => each.name === values.step);
  const beats = step.beats.filter((beat) => !setup.hide.some((name) => name in beat));
  const { phase } = figure.root.dataset;
  if (phase === "asking" || (phase === "playing" && by > 0)) return false;
  const first = { ...setup.usual, ...step.sets };
  const stops = [Object.fromEntries(beats.flatMap(Object.keys).map((name) => [name, first[name]]))];
  for (const beat of beats) stops.push({ ...stops.at(-1), ...beat });
  const at = (some) =>
    stops.findLastIndex((stop) => Object.keys(stop).every((name) => some[name] === stop[name]));
  stops.splice(0, at(first)); // a lesson may start the figure at one of its beats
  const next = stops[Math.max(at(values), 0) + by];
  if (next) figure.change(next, { plays: by > 0 });
  return Boolean(next);
}

// `by` is 1 or -1.
export function beat(slide, by) {
  const figure = slide.querySelector("[data-figure]")?.figure;
  if (figure) return settings(figure, by) || (by > 0 ? figure.forward() : figure.back());
  return wall(slide, by) || replies(slide, by) || pages(slide, by);
}
