// Explore swaps a step's line chart for a live Bokeh plot, which app/ui/explorer.py keeps up to date.
import { closeDrawers } from "./controls.js";
import { setText } from "../base/dom.js";
import { explore, isAsking, isCurrent, pin, unpin } from "./state.js";
import { gettext } from "../base/words.js";

const make = (tag, own) => Object.assign(document.createElement(tag), own);

export function offerExploring(figure) {
  const { root } = figure;
  const opener = root.querySelector("[data-explore]");
  const button = (textContent, ...event) =>
    make("button", { type: "button", textContent, onclick: () => figure.act(...event) });
  const buttons = [
    button(gettext("Pin"), pin),
    button(gettext("Clear pins"), unpin),
    button(gettext("Close"), explore, false),
  ];
  const [row, hint, place] = [
    make("p", { className: "row" }),
    make("p", { className: "aside" }),
    make("div", { className: "bokeh" }),
  ];
  const box = make("div", { className: "explorer" });
  row.append(...buttons);
  box.append(place, hint, row);
  let told = "{}";

  function show() {
    const { model, state } = figure;
    const slot =
      state.picture?.explorable && !isAsking(state) && root.querySelector("[data-keep=plot]");
    const isOn = state.exploring && Boolean(slot);
    opener.hidden = !slot || isOn;
    root.classList.toggle("exploring", isOn);
    root.classList.toggle("explored", isOn && Boolean(model?.plot));
    if (!isOn) box.remove();
    else {
      if (!slot.contains(box)) slot.append(box);
      buttons[0].disabled = !model?.plot || !isCurrent(state) || !state.picture.finished;
      buttons[1].hidden = !state.pins.length;
      const help = state.pins.length
        ? gettext("Now change a setting. Up to three pins are kept.")
        : gettext("Pin keeps these curves to compare. Small dots are single runs.");
      setText(
        hint,
        model ? help : gettext("Exploring needs Python. The plot opens when it arrives."),
      );
    }
    const wanted = JSON.stringify(
      isOn ? { pins: state.pins, dark: getComputedStyle(root).colorScheme === "dark" } : {},
    );
    if (model && wanted !== told) model.explored = JSON.parse((told = wanted));
  }

  // Bokeh shows values under a pointer that hovers, which a finger can't do.
  place.addEventListener("click", (event) => {
    const { clientX, clientY } = event;
    event.composedPath()[0].dispatchEvent(
      new PointerEvent("pointermove", {
        clientX,
        clientY,
        isPrimary: true,
        pointerType: "mouse",
      }),
    );
  });
  opener.addEventListener("click", () => {
    closeDrawers(root);
    figure.act(explore, true);
    buttons[2].focus({ preventScroll: true });
  });
  figure.addEventListener("connect", () => {
    const { model } = figure;
    told = JSON.stringify(model.explored);
    model.on("plot", () => {
      show();
      place.replaceChildren(model.get_child("plot") ?? "");
    });
  });
  figure.addEventListener("refresh", show);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", show, {
    signal: figure.removal.signal,
  });
}
