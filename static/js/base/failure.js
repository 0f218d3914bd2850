import { gettext } from "./words.js";

// Why this page can't reach the site's other files, if it can't.
export function misplaced() {
  if (location.protocol.startsWith("http")) return null;
  return location.protocol === "file:"
    ? gettext(
        "A page opened as a file can't fetch the rest of the site. Serve its folder, as ./run does.",
      )
    : gettext(
        "This page was pasted in, away from the site's other files. Embed it by its address, with <iframe src>.",
      );
}

// Puts a button beside the runtime's words.
export function offerRetry(retry) {
  const button = Object.assign(document.createElement("button"), {
    type: "button",
    textContent: gettext("Try again"),
    onclick: retry,
  });
  button.style.flex = "none";
  document.getElementById("runtime-words").after(" ", button);
  return button;
}
