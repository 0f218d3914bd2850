// A grid of buttons that is one Tab stop, with arrow keys, Home and End. app/ui/wall.py makes it.
const buttonsBeside = (node) => [...(node.closest("[data-wall]")?.querySelectorAll("button") ?? [])];
const topOf = (node) => node.getBoundingClientRect().top;

export function attach(figure) {
  const { root } = figure;
  // A wall that made way for one of its pictures takes the keyboard back where it left.
  let left = null;
  root.addEventListener("click", ({ target }) => {
    const place = buttonsBeside(target).indexOf(target.closest("button"));
    if (place >= 0) left = { place, step: root.dataset.step, isGone: false };
  }, true);
  figure.addEventListener("refresh", () => {
    if (left?.step !== root.dataset.step) return void (left = null);
    const button = root.querySelectorAll("[data-wall] button")[left.place];
    if (button && left.isGone && root.matches(":focus-within")) button.focus({ preventScroll: true });
    left.isGone = !button;
  });
  root.addEventListener("focusin", ({ target }) => makeTabStop(target));
  root.addEventListener("keydown", (event) => {
    const buttons = buttonsBeside(event.target);
    if (!buttons.length || event.altKey || event.ctrlKey || event.metaKey) return;
    makeTabStop(event.target); // a new drawing may have moved the stop
    const here = buttons.indexOf(event.target);
    const across = buttons.filter((button) => topOf(button) === topOf(buttons[0])).length;
    const next = {
      ArrowLeft: here - 1,
      ArrowRight: here + 1,
      ArrowUp: here - across,
      ArrowDown: here + across,
      Home: 0,
      End: buttons.length - 1,
    }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    buttons[next]?.focus();
  });
}

function makeTabStop(target) {
  for (const button of buttonsBeside(target)) button.tabIndex = button === target ? 0 : -1;
}
