// A chart's exact values, under the pointer or a finger. The figure's table has them for the keyboard.
export function showTips({ root, removal }) {
  const tip = Object.assign(document.createElement("div"), { className: "tip", hidden: true });
  tip.setAttribute("aria-hidden", "true");

  function follow({ target, clientX, clientY }) {
    const words = target.dataset?.tip;
    tip.hidden = !words;
    if (!words) return;
    root.append(tip);
    tip.textContent = words;
    const { width, height } = tip.getBoundingClientRect();
    const room = root.getBoundingClientRect();
    const [x, y] = [clientX - room.x, clientY - room.y];
    tip.style.left = `${Math.max(4, Math.min(x + 14, room.width - width - 4))}px`;
    tip.style.top = `${y - height - 14 > 0 ? y - height - 14 : y + 20}px`;
  }

  for (const type of ["pointermove", "pointerdown"])
    root.addEventListener(type, follow, { passive: true });
  root.addEventListener("mouseleave", () => (tip.hidden = true));
  addEventListener("scroll", () => (tip.hidden = true), {
    passive: true,
    capture: true,
    signal: removal?.signal,
  });
  addEventListener("keydown", ({ key }) => key === "Escape" && (tip.hidden = true), {
    capture: true,
    signal: removal?.signal,
  });
}
