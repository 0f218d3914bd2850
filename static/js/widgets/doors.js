// Opens the doors of the room that episodes/labs/doors.py draws, and keeps the reader's own tries.
import { all, setText } from "../dom.js";

export function attach(figure) {
  const { root } = figure;
  let tries = {}; // by seed, then by room: the doors that the reader has tried
  let returns = {}; // likewise, for the rooms that they have left

  function show(chosen) {
    const box = root.querySelector("[data-doors]");
    if (!box) return;
    const { seed, room, door, discount } = JSON.parse(box.dataset.doors);
    const tried = ((tries[seed] ??= {})[room] ??= []);
    if (chosen !== undefined && !tried.includes(door) && !tried.includes(chosen)) tried.push(chosen);
    const isOut = tried.includes(door);
    all(box, "[data-door]").forEach((button, each) => {
      const state = tried.includes(each) ? (each === door ? "open" : "locked") : "";
      button.className = state;
      button.setAttribute("aria-label", `Door ${button.textContent}${state && `, ${state}`}`);
      button.setAttribute("aria-disabled", isOut || Boolean(state));
    });

    const says = root.querySelector(".doors .says");
    const worth = discount ** (tried.length - isOut);
    const last = `Door ${"ABCD"[tried.at(-1)]}`;
    if (!tried.length) return setText(says, says.dataset.invitation);
    if (!isOut) return setText(says, `${last} is locked. The most that you can earn now is ${worth.toFixed(2)}.`);
    (returns[seed] ??= {})[room] = worth;
    const earned = Object.values(returns[seed]);
    const mean = earned.reduce((sum, each) => sum + each) / earned.length;
    const more = earned.length > 1 ? `Your mean over ${earned.length} rooms is ${mean.toFixed(2)}.` : "Could you have known?";
    setText(says, `${last} opens, on try ${tried.length}. Your return is ${worth.toFixed(2)}. ${more}`);
  }

  root.addEventListener("click", ({ target }) => {
    const { door, resets } = target.closest("button")?.dataset ?? {};
    if (resets !== undefined) [tries, returns] = [{}, {}];
    if (resets !== undefined || door) show(door && Number(door));
  });
  figure.addEventListener("drawn", () => show());
}
