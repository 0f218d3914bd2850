// A page with the worksheet, of which it prints one for each student.
import { config } from "../base/config.js";
import { addNote, all, copyFrom, html, setText } from "../base/dom.js";
import { checkFields, watchForm } from "./forms.js";
import { carryToLinks, keepAddress, page, readLink, themeButton } from "./link.js";
import { keepOffline } from "../runtime/offline.js";
import { warnIfLocal } from "../figure/share.js";

const byId = (id) => document.getElementById(id);
const classForm = byId("class");

function fillSheet(sheet, seed) {
  const address = new URL(config.addresses.index, location.href);
  address.searchParams.set("seed", seed);
  setText(sheet.querySelector("[data-seed]"), String(seed));
  Object.assign(sheet.querySelector("[data-link]"), { href: address, textContent: address });
  return sheet;
}

function planClass() {
  const { first, count } = classForm.elements;
  // The last sheet's seed must be a seed too.
  first.max = 2 ** 32 - (count.validity.valid ? count.valueAsNumber : 1);
  if (!checkFields(classForm, [first, count])) return [];
  const seeds = Array.from(
    { length: count.valueAsNumber },
    (_, index) => first.valueAsNumber + index,
  );
  const command = byId("key-command");
  setText(
    command,
    `${command.dataset.command} ${seeds[0]}${seeds.length > 1 ? `-${seeds.at(-1)}` : ""}`,
  );
  fillSheet(byId("sample-sheet"), seeds[0]);
  return seeds;
}

function printOnly(part) {
  const copies = (part === "sheets" ? planClass() : []).map((seed) => {
    const sheet = fillSheet(byId("sample-sheet").cloneNode(true), seed);
    sheet.removeAttribute("id");
    return sheet;
  });
  byId("sheets").replaceChildren(...copies);
  html.dataset.printing = part;
  print();
}

readLink({});
for (const note of page.notes) addNote(byId("page-notes"), note);
carryToLinks();
const writeSoon = keepAddress([]);
themeButton(() => {
  writeSoon();
  carryToLinks();
});
warnIfLocal();

if (config.kind === "worksheet") classForm.elements.first.value = page.seed;
watchForm(classForm, planClass);
for (const button of all(document, "[data-copy]")) {
  button.addEventListener("click", () => copyFrom(byId(button.dataset.copy), button));
}
for (const button of all(document, "[data-print]"))
  button.addEventListener("click", () => printOnly(button.dataset.print));
addEventListener("afterprint", () => delete html.dataset.printing);

html.dataset.state = "ready";
keepOffline();
