// A marked term shows its entry of the glossary on tap, hover or focus.
const MARGIN = 8;

// `root` holds both the terms and the glossary.
export function explainTerms(root, signal) {
  const note = Object.assign(document.createElement("div"), { className: "definition" });
  note.setAttribute("aria-hidden", "true"); // the term is described by the entry itself
  const termAt = (target) => target.closest?.("a.term");
  let shown;

  function hide() {
    note.remove();
    shown = null;
  }

  function place() {
    if (!shown?.isConnected) return hide();
    const [word] = shown.getClientRects();
    if (!word) return hide();
    note.style.translate = "";
    const { x, y, width, height } = note.getBoundingClientRect();
    const farthest = document.documentElement.clientWidth - width - MARGIN;
    const left = Math.max(MARGIN, Math.min(word.x + (word.width - width) / 2, farthest));
    const top = word.top > height + MARGIN ? word.top - height : word.bottom;
    note.style.translate = `${left - x}px ${top - y}px`;
  }

  function follow({ target }) {
    if (note.contains(target)) return;
    shown = termAt(target);
    if (!shown) return hide();
    note.innerHTML = root.querySelector(shown.hash).innerHTML;
    (shown.closest(":fullscreen:not(html)") ?? root).append(note);
    place();
  }

  root.addEventListener("focusin", follow);
  root.addEventListener("focusout", ({ target }) => target === shown && hide());
  root.addEventListener("pointermove", (event) => {
    const hasMoved = event.pointerType === "mouse" && (event.movementX || event.movementY);
    if (hasMoved && termAt(event.target) !== shown) follow(event);
  });
  root.addEventListener("pointerdown", (event) => termAt(event.target) || follow(event));
  root.addEventListener("click", (event) => {
    if (!termAt(event.target)) return;
    event.preventDefault();
    follow(event);
  });
  addEventListener("scroll", place, { passive: true, capture: true, signal });
  addEventListener(
    "keydown",
    (event) => {
      if (event.key !== "Escape" || !shown) return;
      event.stopPropagation(); // or it would also close the drawer that the term is in
      hide();
    },
    { capture: true, signal },
  );
}
