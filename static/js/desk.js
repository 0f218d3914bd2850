// The workbench's left half: the editor, and choosing, opening and downloading files.
import { loadEditor } from "./code-editor.js";
import { config } from "./config.js";
import { saveFile, setText } from "./dom.js";
import { Drafts } from "./drafts.js";

const LARGEST_FILE = 200_000; // bytes
const LAST_OPEN = "last open";
export const starters = JSON.parse(document.getElementById("starters").textContent);
const part = (name) => document.getElementById(`desk-${name}`);

export class Desk {
  constructor(starter, { onChange, onRun }) {
    Object.assign(this, { onChange, onRun });
    this.drafts = new Drafts(new URL(config.site.root, location.href).pathname, starters);
    part("file").addEventListener("change", ({ target }) => this.show(target.value));
    part("open").addEventListener("click", () => part("picker").click());
    part("picker").addEventListener("change", ({ target }) => this.open(target.files[0]).finally(() => (target.value = "")));
    part("download").addEventListener("click", ({ target }) => saveFile(this.name, new Blob([this.source], { type: "text/x-python" }), target));
    part("discard").addEventListener("click", () => this.discard());
    // Another tab, or an embed on the same page, may have the same file open.
    addEventListener("storage", ({ key }) => key === this.drafts.prefix + this.name && this.show(this.name));
    addEventListener("beforeunload", (event) => [...this.drafts.unsaved.keys()].some((name) => name !== LAST_OPEN) && event.preventDefault());
    this.show(starter ?? this.drafts.read(LAST_OPEN));
  }

  async loadEditor(packed) {
    this.editor = await loadEditor(packed, part("editor"), { onChange: (text) => this.keep(text), onRun: this.onRun });
    this.editor.show(this.source);
  }

  show(name) {
    this.name = name && this.drafts.read(name) !== null ? name : part("file").options[0].value;
    this.source = this.drafts.read(this.name);
    this.drafts.write(LAST_OPEN, this.name);
    const own = this.drafts.ownNames;
    part("own").replaceChildren(...own.map((each) => new Option(each)));
    part("own").hidden = !own.length;
    part("file").value = this.name;
    if (this.editor) this.editor.show(this.source);
    else setText(part("editor").firstElementChild, this.source);
    this.note();
    this.changed();
  }

  keep(text) {
    this.drafts.write(this.name, (this.source = text));
    this.changed();
  }

  changed() {
    const starter = starters[this.name];
    setText(part("discard"), starter ? "Reset" : "Delete");
    part("discard").disabled = starter === this.source;
    setText(part("saved"), this.drafts.isSaved ? "Saved in this browser as you type." : "This browser can't save your code here. Download it to keep it.");
    part("saved").classList.toggle("unseen", !this.drafts.isSaved);
    this.onChange();
  }

  async open(file) {
    if (!file) return;
    if (!/\.py$/i.test(file.name)) return this.note(`${file.name} is not a .py file. From a notebook, copy your class into the editor.`);
    if (file.size > LARGEST_FILE) return this.note(`${file.name} is larger than the limit of ${LARGEST_FILE / 1000} kB.`);
    try {
      const text = new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
      this.show(this.drafts.add(file.name, text.replace(/\r\n?/g, "\n")));
    } catch {
      this.note(`${file.name} can't be read as text. Save it as UTF-8, and open it again.`);
    }
  }

  discard() {
    const { name, source } = this;
    this.drafts.remove(name);
    this.show(name);
    const undo = Object.assign(document.createElement("button"), { type: "button", textContent: "Undo" });
    undo.addEventListener("click", () => {
      if (this.drafts.read(name) === starters[name]) this.drafts.write(name, source);
      this.show(this.drafts.add(name, source));
      part("discard").focus();
    });
    this.note(starters[name] ? "The starter is back as it was. " : `${name} is deleted. `, undo);
    undo.focus();
  }

  note(...content) {
    part("note").replaceChildren();
    if (content.length) part("note").appendChild(document.createElement("p")).append(...content);
  }
}
