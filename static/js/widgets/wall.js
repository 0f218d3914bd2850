// A grid of buttons that is one Tab stop, with arrow keys, Home and End. app/ui/wall.py makes it.
const buttonsBeside = (node) => [
  ...(node.closest("[data-wall]")?.querySelectorAll("button") ?? []),
];
const topOf = (node) => node.getBoundingClientRect().top;

export function attach({ root }) {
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
