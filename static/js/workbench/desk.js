// The workbench's left half: the editor, and all that a student does with files.
import { loadEditor } from "./code-editor.js";
import { config } from "../base/config.js";
import { html, saveFile, setText } from "../base/dom.js";
import { discardedAs, Drafts, fileName } from "./drafts.js";
import { gettext } from "../base/words.js";

const LARGEST_FILE = 200_000; // bytes
export const starters = JSON.parse(document.getElementById("starters").textContent);
const part = (name) => document.getElementById(`desk-${name}`);
const FIRST = part("file").options[0].value;
const plainName = (name) => discardedAs(name)?.was ?? name;
// A lesson's starter is kept as TITLE/FILE.
const withoutFolder = (name) => name.split("/").pop();
const when = (time) =>
  new Date(time).toLocaleString(html.lang === "en" ? "en-GB" : html.lang, {
    dateStyle: "short",
    timeStyle: "medium",
  });

// Safari keeps the storage of a frame from another site only until it closes.
function isGuest() {
  try {
    return top.location.origin !== location.origin;
  } catch {
    return true;
  }
}

// A double click counts once, since its second press would fall on another file.
function onPress(node, action) {
  node.addEventListener("click", ({ detail }) => detail < 2 && action());
  return node;
}

const button = (textContent, action) =>
  onPress(Object.assign(document.createElement("button"), { type: "button", textContent }), action);

function addLine(...content) {
  const wrapped = (each) =>
    typeof each === "string"
      ? Object.assign(document.createElement("span"), { textContent: each })
      : each;
  part("note")
    .appendChild(document.createElement("p"))
    .append(...content.map(wrapped));
}

export class Desk {
  // `onChange` follows every change of the code, and `onShow`, once set, those that were not typed.
  constructor(starter, { onChange, onRun }) {
    Object.assign(this, { onChange, onRun });
    const isFramed = parent !== window;
    const drafts = new Drafts(
      new URL(config.site.root, location.href).pathname,
      starters,
      isFramed ? `embed ${starter}` : "page",
    );
    this.drafts = drafts;
    part("file").addEventListener("change", ({ target }) => this.show(target.value));
    part("picker").addEventListener("change", ({ target }) =>
      this.open(target.files[0]).finally(() => (target.value = "")),
    );
    onPress(part("new"), () => this.create());
    onPress(part("open"), () => part("picker").click());
    onPress(part("rename"), () => this.rename());
    for (const node of [part("download"), part("keep")])
      onPress(node, () =>
        saveFile(this.fileName, new Blob([this.source], { type: "text/x-python" }), node),
      );
    onPress(part("discard"), () => this.discard());
    // Another tab, or an embed on the same page, may have the same files open.
    for (const type of ["storage", "pageshow"]) addEventListener(type, () => this.catchUp());
    addEventListener(
      "beforeunload",
      (event) => drafts.unsavedNames.length && event.preventDefault(),
    );
    // A course page gives its frame the same `starter` at every reload.
    const wanted = [isFramed && drafts.openHere, starter, drafts.openHere, drafts.openLast];
    this.show(wanted.find((name) => name && drafts.read(name) !== null));
  }

  get fileName() {
    return fileName(withoutFolder(plainName(this.name)));
  }

  async loadEditor(packed) {
    this.editor = await loadEditor(packed, part("editor"), {
      onChange: (...change) => this.keep(...change),
      onRun: this.onRun,
    });
    this.showSource();
  }

  show(name = FIRST) {
    this.name = this.drafts.read(name) === null ? FIRST : name;
    this.source = this.drafts.read(this.name);
    this.drafts.markOpen(this.name);
    this.listFiles();
    this.showSource();
    if (discardedAs(this.name)) this.offerRestoring();
    else this.note();
    this.changed();
    this.onShow?.();
  }

  showSource() {
    if (this.editor) this.editor.show(this.name, this.source, Boolean(discardedAs(this.name)));
    else setText(part("editor").firstElementChild, this.source);
  }

  listFiles() {
    const label = (name) =>
      discardedAs(name) ? `${plainName(name)} (${when(discardedAs(name).time)})` : name;
    for (const [group, names] of [
      ["own", this.drafts.ownNames],
      ["discarded", this.drafts.discardedNames],
    ]) {
      if (names.join() !== [...part(group).children].map(({ value }) => value).join()) {
        part(group).replaceChildren(...names.map((name) => new Option(label(name), name)));
      }
      part(group).hidden = !names.length;
    }
    part("file").value = this.name;
  }

  catchUp() {
    const { name } = this;
    if (this.drafts.read(name) === this.source) return this.listFiles();
    this.show(name);
    if (name !== this.name)
      this.note(
        gettext("{name} was renamed or deleted in another tab. Look for it in the list of files.", {
          name: plainName(name),
        }),
      );
  }

  // Undo does not outlive the page, so what one key or paste wipes out is kept among the discarded.
  keep(text, isWipe) {
    const { drafts, name, source } = this;
    if (isWipe && source.includes("\n") && source !== starters[name])
      drafts.write(drafts.discardedName(name), source);
    drafts.write(name, (this.source = text));
    if (isWipe) this.listFiles();
    this.changed();
  }

  changed() {
    const isDiscarded = Boolean(discardedAs(this.name));
    setText(part("discard"), starters[this.name] ? gettext("Reset") : gettext("Delete"));
    part("discard").disabled = isDiscarded || starters[this.name] === this.source;
    part("rename").disabled = isDiscarded;
    const names = [...new Set(this.drafts.unsavedNames.map(plainName))].join(", ");
    const warning = !this.drafts.hasStorage
      ? gettext("This browser can't save your code here. Download it to keep it.")
      : names &&
        gettext(
          "Not saved, since this browser's storage is full: {names}. Download your code, or erase a discarded file.",
          { names },
        );
    const promise = isGuest()
      ? gettext("Inside another site’s page, your code may be lost when the browser closes.")
      : gettext("Saved in this browser as you type.");
    setText(part("saved"), warning ? "" : promise);
    part("keep").hidden = Boolean(warning) || !isGuest();
    setText(part("unsaved"), warning);
    this.onChange();
  }

  async open(file) {
    if (!file) return;
    const { name } = file;
    if (!/\.py$/i.test(name))
      return this.note(
        gettext("{name} is not a .py file. From a notebook, copy your class into the editor.", {
          name,
        }),
      );
    if (file.size > LARGEST_FILE) {
      return this.note(
        gettext("{name} is larger than the limit of {size} kB. Run it with mazegap evaluate.", {
          name,
          size: LARGEST_FILE / 1000,
        }),
      );
    }
    try {
      const text = new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
      this.show(this.drafts.add(name, text.replace(/\r\n?/g, "\n")));
    } catch {
      this.note(
        gettext("{name} can't be read as text. Save it as UTF-8, and open it again.", { name }),
      );
    }
  }

  create() {
    this.askName(gettext("Name of the new file"), this.drafts.freeName("my_agent", null), (name) =>
      this.drafts.write(name, starters[FIRST]),
    );
  }

  // A starter becomes a file of one's own, and is then back as it was.
  rename() {
    this.askName(
      gettext("New name"),
      starters[this.name] ? this.drafts.freeName(`my_${this.fileName}`, null) : this.name,
      (name) => {
        this.drafts.move(this.name, name);
        this.editor?.rename(this.name, name);
      },
    );
  }

  askName(words, value, use) {
    const input = Object.assign(document.createElement("input"), {
      type: "text",
      value,
      maxLength: 63,
      spellcheck: false,
      autocapitalize: "off",
    });
    const [label, refusal] = ["label", "span"].map((tag) => document.createElement(tag));
    label.append(words, input);
    const accept = () => {
      const name = fileName(input.value);
      const isSame = name === value && name === this.name;
      if (!isSame && this.drafts.read(name) !== null)
        return setText(
          refusal,
          gettext("There is already a file called {name}. Choose another name.", { name }),
        );
      if (!isSame) use(name);
      this.show(name);
      part("file").focus();
    };
    input.addEventListener("keydown", (event) => {
      if (event.key === "Escape") this.cancel();
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();
      accept();
    });
    this.note(
      label,
      button(gettext("OK"), accept),
      button(gettext("Cancel"), () => this.cancel()),
      refusal,
    );
    input.focus();
    input.setSelectionRange(0, value.length - ".py".length);
  }

  cancel() {
    this.show(this.name);
    part("file").focus();
  }

  discard() {
    const { name } = this;
    const kept = this.drafts.discardedName(name);
    this.drafts.move(name, kept);
    this.show(name);
    const undo = button(gettext("Undo"), () => this.restore(kept));
    const words = starters[name]
      ? gettext("The starter is back as it was. Your code is under Discarded in the list of files.")
      : gettext("{name} is now under Discarded in the list of files.", { name });
    this.note(words, undo);
    undo.focus();
  }

  restore(discarded) {
    this.show(this.drafts.read(discarded) === null ? this.name : this.drafts.restore(discarded));
    part("file").focus();
  }

  offerRestoring() {
    const { name } = this;
    // The question comes on a line of its own, so that no button appears under the finger.
    const askAgain = () => {
      offer.disabled = true;
      const keep = button(gettext("Keep it"), () => this.cancel());
      const erase = button(gettext("Erase for good"), () => {
        this.drafts.erase(name);
        this.show();
        part("file").focus();
      });
      addLine(gettext("Once erased, it can't be restored."), erase, keep);
      keep.focus();
    };
    const offer = button(gettext("Erase…"), askAgain);
    this.note(
      gettext("Restore this discarded file to edit it."),
      button(gettext("Restore"), () => this.restore(name)),
      offer,
    );
  }

  note(...content) {
    part("note").replaceChildren();
    if (content.length) addLine(...content);
  }
}
