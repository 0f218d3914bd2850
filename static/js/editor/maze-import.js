// The editor's drawer "Import or save as text". Python reads a maze; this asks what Python could not tell.
import { NEAREST, all, saveFile, setText, showIn } from "../base/dom.js";
import { keptInTab } from "../base/tab.js";
import { gettext } from "../base/words.js";

const MAX_FILE_BYTES = 1e6;
const SWITCHES = ["floor", "xy"]; // ways of reading that app/ui/importing.py offers when they matter

export class MazeImport {
  constructor(editor) {
    // `draft` is what the reader typed or pasted and has not imported. The box shows it or the maze.
    const key = `draft.${editor.figure.id}`;
    const draft = keptInTab(key) ?? "";
    Object.assign(this, { editor, key, part: editor.part, draft, showsDraft: Boolean(draft) });
  }

  keep(draft) {
    this.draft = draft;
    keptInTab(this.key, draft || null);
  }

  typed() {
    this.keep(this.part("text").value);
    Object.assign(this, { showsDraft: true, mazeShown: this.editor.text });
    this.show();
  }

  show() {
    const { text } = this.editor;
    const [box, label, swap] = ["text", "label", "swap"].map(this.part);
    if (text !== this.mazeShown && !this.draft) this.showsDraft = false;
    if (this.showsDraft && !box.value && this.draft) box.closest("details").open = true;
    this.mazeShown = text;
    const wanted = this.showsDraft ? this.draft : text;
    if (box.value !== wanted) box.value = wanted;
    box.readOnly = !this.showsDraft && Boolean(this.draft); // or a key would write over the draft
    setText(label, label.dataset[this.showsDraft ? "draft" : box.readOnly ? "locked" : "maze"]);
    setText(swap, swap.dataset[this.showsDraft ? "draft" : "maze"]);
    swap.hidden = !this.draft && !this.showsDraft;
  }

  swap() {
    this.showsDraft = !this.showsDraft;
    this.show();
  }

  save(button) {
    this.showsDraft = false;
    this.show();
    saveFile("maze.txt", new Blob([this.editor.text], { type: "text/plain" }), button);
  }

  paste() {
    const text = this.part("text").value;
    this.begin();
    if (new Blob([text]).size > MAX_FILE_BYTES)
      this.refuse(gettext("Not imported. The text is over 1 MB. Paste the maze alone."));
    else this.read({ text });
  }

  upload(input) {
    const [file] = input.files;
    input.value = "";
    if (!file) return;
    this.begin();
    if (file.size > MAX_FILE_BYTES)
      return this.refuse(
        gettext("Not imported. The file is over 1 MB. Save the maze alone, as text."),
      );
    const reader = new FileReader();
    reader.onload = () => this.read({ file: reader.result.split(",")[1] ?? "" });
    reader.onerror = () =>
      this.refuse(
        gettext("Not imported. The file could not be opened. Choose it again, or paste its text."),
      );
    reader.readAsDataURL(file);
  }

  // Answers about one file say nothing about the next.
  begin() {
    this.result = this.request = null;
    this.part("questions").replaceChildren();
    for (const input of SWITCHES.map(this.part)) {
      input.checked = false;
      input.parentNode.hidden = true;
    }
  }

  refuse(message) {
    if (this.editor.isOpen) this.report({ message });
  }

  answered() {
    if (
      all(this.part("questions"), "[role=radiogroup]").every((group) =>
        group.querySelector(":checked"),
      )
    ) {
      this.read(this.source);
    }
  }

  async read(source) {
    if (!this.editor.isOpen) return;
    const legend = all(this.part("questions"), ":checked").map(({ dataset, value }) => [
      dataset.symbol,
      value,
    ]);
    const switches = Object.fromEntries(SWITCHES.map((name) => [name, this.part(name).checked]));
    const request = { ...source, ...switches, legend };
    Object.assign(this, { source, request });
    if (!this.editor.figure.model)
      this.editor.say(gettext("The maze will be read as soon as Python has started."));
    const answer = await this.editor.figure.importMaze(request);
    if (this.request !== request || !this.editor.isOpen) return;
    if (answer.values) {
      if (source.text === this.draft && !answer.warning) this.keep("");
      this.showsDraft = false;
      this.editor.adopt(answer.values, this.result, { stays: true });
      this.result = answer.values;
    }
    this.report(answer);
  }

  report({ message, warning = "", questions = {}, switches = [] }) {
    const box = this.part("questions");
    const asked = all(box, "input").map((input) => input.dataset.symbol);
    for (const [symbol, markup] of Object.entries(questions)) {
      if (!asked.includes(symbol)) box.insertAdjacentHTML("beforeend", markup);
    }
    for (const input of all(box, "input"))
      input.name ||= `${this.editor.figure.id}-means-${input.dataset.symbol}`;
    for (const name of switches) this.part(name).parentNode.hidden = false;
    this.show();
    this.editor.say(message, warning);
    this.editor.part("report").scrollIntoView(NEAREST);
    // A small phone has no room for all of it, and a warning's remedy matters most.
    if (warning && switches.length && !box.children.length)
      showIn(box.closest(".controls"), box.nextElementSibling);
  }
}
