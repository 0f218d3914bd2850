import { gettext } from "./words.js";

export const html = document.documentElement;
export const NEAREST = { block: "nearest", behavior: "instant" };
export const all = (root, selector) => [...root.querySelectorAll(selector)];

// Writing the same words again would make a screen reader repeat them.
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

export function addNote(box, text) {
  box.append(Object.assign(document.createElement("p"), { textContent: text }));
}

// Scrolls `panel` alone, and never the page, until the top of `node` and as much as fits are in it.
export function showIn(panel, node) {
  const [room, own] = [panel, node].map((each) => each.getBoundingClientRect());
  panel.scrollTop += Math.min(own.top - room.top, Math.max(0, own.bottom - room.bottom));
}

// Makes `target` hold `markup` by changing only what differs, so focus and a drag survive.
export function morph(target, markup) {
  const template = document.createElement("template");
  template.innerHTML = markup;
  morphChildren(target, template.content);
}

function morphChildren(old, fresh) {
  const wanted = [...fresh.childNodes];
  while (old.childNodes.length > wanted.length) old.lastChild.remove();
  wanted.forEach((node, index) => {
    const present = old.childNodes[index];
    if (!present) old.append(node);
    else if (!sameKind(present, node)) present.replaceWith(node);
    else if (present.isEqualNode(node) || present.dataset?.keep) return;
    else if (node.nodeType === Node.TEXT_NODE) present.data = node.data;
    else {
      for (const name of present.getAttributeNames()) {
        if (!node.hasAttribute(name)) present.removeAttribute(name);
      }
      for (const { name, value } of node.attributes) {
        if (present.getAttribute(name) !== value) present.setAttribute(name, value);
      }
      morphChildren(present, node);
    }
  });
}

const sameKind = (a, b) =>
  a.nodeName === b.nodeName &&
  ["keep", "control", "setting"].every((name) => a.dataset?.[name] === b.dataset?.[name]);

// A course page can forbid its frames to download, and a frame can't tell. So there, a note follows `button`.
export function saveFile(name, blob, button) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10000);
  if (parent === window || !button || button.parentNode.querySelector("[data-download-note]"))
    return;
  const note = Object.assign(document.createElement("span"), {
    className: "aside",
    role: "status",
  });
  note.dataset.downloadNote = "";
  button.parentNode.append(note);
  note.textContent = gettext(
    "No file? Then this course page blocks downloads. Select the text or right-click the picture to copy it, or open the figure in a tab of its own.",
  );
  note.scrollIntoView(NEAREST);
}

// A sandboxed frame may not use the clipboard; the text is then left selected, to copy by hand.
export async function copyFrom(node, button) {
  let outcome = gettext("Copied");
  try {
    await navigator.clipboard.writeText(node.textContent);
  } catch {
    getSelection().selectAllChildren(node);
    if (!document.execCommand("copy")) outcome = gettext("Selected: copy it by hand");
  }
  button.textContent = outcome;
  setTimeout(() => (button.textContent = gettext("Copy")), 2000);
}
