// If the page's main script fails, or this browser can't even read it, says so in place of
// "Starting Python…". It runs in the head; runtime.js reports all later failures.
import { misplaced, offerRetry } from "../base/failure.js";
import { gettext } from "../base/words.js";

let cause;
addEventListener("error", ({ message }) => (cause = cause || message));
addEventListener("DOMContentLoaded", () => {
  const { dataset } = document.documentElement;
  const words = document.getElementById("runtime-words");
  if (!cause || !words || "supervised" in dataset) return;
  dataset.state = "failed";
  const why =
    misplaced() || gettext("Its script stopped ({cause}). Is the browser up to date?", { cause });
  words.textContent = gettext("The page could not start. {cause}", { cause: why });
  words.setAttribute("role", "alert");
  document.getElementById("runtime-progress").hidden = true;
  offerRetry(() => location.reload());
});
