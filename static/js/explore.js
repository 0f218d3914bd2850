// Explore swaps one line chart for a live Bokeh plot, which app/ui/explorer.py keeps up to date.
import { all, setText } from "./dom.js";

const MARKUP = `<p class="row"><button type="button" data-pin>Pin</button> <button type="button" data-unpin>Clear pins</button>
<span class="aside"></span></p><div class="bokeh"></div>`;

export function offerExploring(figure) {
  const { root } = figure;
  const box = Object.assign(document.createElement("div"), { className: "explorer", innerHTML: MARKUP });
  const [pin, unpin, hint, place] = all(box, "button, .aside, .bokeh");
  let chart = null;
  let pins = 0;
  let told = "{}";

  function show() {
    const { model } = figure;
    for (const panel of all(root, "[data-chart]")) {
      const isExplored = Number(panel.dataset.chart) === chart;
      panel.classList.toggle("explored", isExplored && Boolean(model?.plot));
      setText(panel.querySelector("[data-explore]"), isExplored ? "Close" : "Explore");
      if (isExplored && !panel.contains(box)) panel.querySelector("[data-keep=plot]").append(box);
    }
    if (chart === null) box.remove();
    else {
      pin.disabled = !model?.plot || !figure.isCurrent() || figure.working;
      unpin.hidden = !pins;
      const help = pins ? "Now change a setting. Up to three pins are kept." : "Pin keeps these curves to compare. Small dots are single runs.";
      setText(hint, model ? help : "Exploring needs Python. The plot opens when it arrives.");
    }
    const wanted = JSON.stringify(chart === null ? {} : { chart, pins, dark: getComputedStyle(root).colorScheme === "dark" });
    if (model && wanted !== told) model.explored = JSON.parse((told = wanted));
  }

  root.addEventListener("click", ({ target }) => {
    if ("explore" in target.dataset) {
      const pressed = Number(target.closest("[data-chart]").dataset.chart);
      [chart, pins] = [pressed === chart ? null : pressed, 0];
    } else if (target === pin) pins += 1;
    else if (target === unpin || "resets" in target.dataset) pins = 0;
    else return;
    show();
    if (target === unpin) pin.focus();
  });
  figure.addEventListener("connect", () => {
    const { model } = figure;
    [told, pins] = [JSON.stringify(model.explored), 0];
    model.on("plot", () => {
      show();
      place.replaceChildren(model.get_child("plot") ?? "");
    });
  });
  figure.addEventListener("refresh", show);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", show, { signal: figure.removal.signal });
}
