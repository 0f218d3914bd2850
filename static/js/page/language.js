// The switch keeps the reader's place and settings, and their browser's language is offered.
const CHOSEN = "mazegap-language-chosen";
const links = [...document.querySelectorAll("a[data-language]")];
const menu = document.querySelector(".languages");
let place; // the figure that was used last, since the switch is far above it

function remembered(use) {
  try {
    return use(localStorage);
  } catch {
    return null; // storage is refused, so the offer comes again
  }
}
const choose = () => remembered((storage) => storage.setItem(CHOSEN, "1"));

function carry(link) {
  dispatchEvent(new Event("mazegap:leaving"));
  const address = new URL((link.dataset.page ??= link.href));
  for (const [key, value] of new URLSearchParams(location.search))
    if (key !== "lang") address.searchParams.set(key, value);
  address.hash = place ?? location.hash;
  link.href = address;
}

for (const link of links) {
  for (const type of ["pointerdown", "focus", "click"])
    link.addEventListener(type, () => carry(link));
  link.addEventListener("click", () => (choose(), dispatchEvent(new Event("mazegap:switching"))));
}
addEventListener("hashchange", () => (place = null));
for (const type of ["pointerdown", "keydown"]) {
  addEventListener(type, ({ target, key }) => {
    if (key !== "Tab") place = target.closest?.("section[id]:not(.slide)")?.id ?? place;
    if (key === "Escape" || !menu.contains(target)) menu.open = false;
  });
}

const codes = links.map((link) => link.dataset.language);
const preferred = navigator.languages
  .flatMap((tag) => [tag, tag.split("-")[0]])
  .find((code) => codes.includes(code));
const offer = document.querySelector(`[data-offer="${preferred}"]`);
if (offer && !remembered((storage) => storage.getItem(CHOSEN))) {
  offer.hidden = false;
  offer.querySelector("button").addEventListener("click", () => {
    offer.hidden = true;
    choose();
  });
}
