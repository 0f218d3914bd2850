// The forms on the teacher's pages.
import { addNote, all } from "../base/dom.js";
import { gettext } from "../base/words.js";

function complaintAbout(field) {
  const name = field.labels[0].textContent.trim();
  const { allowed } = field.dataset;
  if (allowed)
    return `${name} must be ${allowed}${"maze" in field.dataset ? ", or a link that has one" : ""}.`;
  return gettext("{name} must be a whole number from {low} to {high}.", {
    name,
    low: field.min,
    high: field.max,
  });
}

// Names each field that holds a bad value, and turns off the form's buttons until there is none.
export function checkFields(form, fields) {
  const bad = fields.filter((field) => !field.validity.valid);
  for (const field of fields) field.setAttribute("aria-invalid", bad.includes(field));
  for (const button of all(form, "[data-copy], [data-print]")) button.disabled = bad.length > 0;
  const notes = form.querySelector(".notes");
  const complaint = bad.map(complaintAbout).join(" ");
  if (notes.textContent !== complaint) {
    notes.replaceChildren();
    if (complaint) addNote(notes, complaint);
  }
  return !complaint;
}

export function watchForm(form, update) {
  form.addEventListener("input", update);
  form.addEventListener("submit", (event) => event.preventDefault());
  update();
}
