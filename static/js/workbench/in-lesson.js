// The workbench in a frame of our own lesson page or slide: it takes that page's theme, is as tall
// as it needs, and leaves a clicker's keys to the slides.
import { html } from "../base/dom.js";

export function joinLesson() {
  const frame = window.frameElement; // null in a page from another site
  if (!frame?.matches(".lesson-bench")) return;
  const page = frame.ownerDocument;
  const followTheme = () => {
    const { theme } = page.documentElement.dataset;
    if (theme) html.dataset.theme = theme;
  };
  new MutationObserver(followTheme).observe(page.documentElement, {
    attributeFilter: ["data-theme"],
  });
  followTheme();

  html.dataset.within = frame.closest(".slide") ? "slide" : "lesson";
  if (html.dataset.within === "lesson")
    return new ResizeObserver(() => {
      frame.style.height = `${Math.ceil(html.getBoundingClientRect().height)}px`;
    }).observe(html);

  const passOn = (event) => {
    if (!event.key?.startsWith("Page")) return;
    event.preventDefault();
    event.stopPropagation();
    parent.focus();
    page.body.dispatchEvent(new KeyboardEvent("keydown", { key: event.key, bubbles: true }));
  };
  addEventListener("keydown", passOn, { capture: true });
}
