"""Our slides, as a room sees them: driven by a clicker alone, and read from the back."""

# Words under 22 px as they are drawn, and parts of a card that lie on one another or outside it.
FAULTS = """() => {
  const slide = document.querySelector(".slide.current");
  const isShown = (node) =>
    node.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  const faults = [];
  for (const node of slide.querySelectorAll(":not(math *, title, style, script, option)")) {
    const words = [...node.childNodes].map((each) => each.nodeValue?.trim() ?? "").join("");
    if (!(words || node.matches("select")) || !isShown(node)) continue;
    const { a, b } = node.getScreenCTM?.() ?? { a: 1, b: 0 };
    const size = parseFloat(getComputedStyle(node).fontSize) * Math.hypot(a, b);
    if (size < 22 && node.getBoundingClientRect().width > 1) faults.push(`${size} px: ${words}`);
  }
  for (const box of slide.querySelectorAll(".words, .card, .controls"))
    if (isShown(box) && box.scrollHeight > box.clientHeight + 2)
      faults.push(`${box.className} spills`);
  return faults;
}"""
SHOWN = """() => {
  const slide = document.querySelector(".slide.current");
  const root = slide.querySelector("[data-figure]");
  if (root?.matches(".outdated, .working, [data-stale], .playing")) return null;
  const { step, phase } = root?.dataset ?? {};
  if (root) return [slide.id, step, phase, root.figure.key, root.figure.state.frame];
  const chosen = slide.querySelector(":checked")?.value;
  return [slide.id, chosen ?? slide.querySelector("[data-blocks]:not([display])")?.dataset.says];
}"""


def settled(page):
    return tuple(page.wait_for_function(SHOWN, timeout=90_000).json_value())
