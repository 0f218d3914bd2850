// A student's files, by name: each starter as they have changed it, their own, and what they discarded.
// They are kept in this browser's storage, where that is allowed, and never in the address.

const LAST_OPEN = "last open";
const DISCARDED = /^discarded (.+\.py) (\d+)$/;

// The file's name and when it was discarded, if that is what `name` stands for.
export function discardedAs(name) {
  const [, was, time] = DISCARDED.exec(name) ?? [];
  return was && { was, time: Number(time) };
}

export function fileName(wanted) {
  return `${
    wanted
      .trim()
      .replace(/\.py$/i, "")
      .replace(/[^\p{L}\p{M}\p{N}_]+/gu, "_")
      .slice(0, 60) || "agent"
  }.py`;
}

// A sandboxed frame has no storage, and any storage can be full.
function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export class Drafts {
  // `place` tells this page from others in the same tab, such as two embeds of one course page.
  constructor(siteRoot, starters, place) {
    this.starters = starters;
    this.prefix = `mazegap-workbench ${siteRoot} `;
    this.place = this.prefix + place;
    this.unsaved = new Map(); // what storage has not taken yet; null is a file to remove
    this.hasStorage = Boolean(attempt(() => localStorage));
  }

  get openHere() {
    return attempt(() => sessionStorage.getItem(this.place));
  }

  get openLast() {
    return this.stored(LAST_OPEN);
  }

  markOpen(name) {
    attempt(() => sessionStorage.setItem(this.place, name));
    this.store(LAST_OPEN, name);
  }

  get names() {
    const keys = attempt(() => Object.keys(localStorage)) ?? [];
    const stored = keys
      .filter((key) => key.startsWith(this.prefix))
      .map((key) => key.slice(this.prefix.length));
    return [...new Set([...stored, ...this.unsaved.keys()])].filter(
      (name) => this.unsaved.get(name) !== null,
    );
  }

  get ownNames() {
    return this.names.filter((name) => name.endsWith(".py") && !this.starters[name]).sort();
  }

  get discardedNames() {
    return this.names.filter(discardedAs).sort((a, b) => discardedAs(b).time - discardedAs(a).time);
  }

  get unsavedNames() {
    return [...this.unsaved.keys()].filter((name) => this.unsaved.get(name) !== null);
  }

  read(name) {
    return (
      (this.unsaved.has(name) ? this.unsaved.get(name) : this.stored(name)) ??
      this.starters[name] ??
      null
    );
  }

  write(name, text) {
    this.unsaved.set(name, text);
    this.save();
  }

  erase(name) {
    this.unsaved.delete(name);
    this.store(name, null);
    this.save();
  }

  move(from, to) {
    this.unsaved.set(to, this.read(from)).set(from, null);
    this.save();
  }

  // Keeps `text` under `wanted`, or a name like it, so that it replaces nothing. Returns the name.
  add(wanted, text) {
    const name = this.freeName(wanted, text);
    this.write(name, text);
    return name;
  }

  freeName(wanted, text) {
    let name = fileName(wanted);
    for (let copy = 2; (this.read(name) ?? text) !== text; copy += 1)
      name = fileName(wanted).replace(/\.py$/, `_${copy}.py`);
    return name;
  }

  // The name under which the file `name` is kept among the discarded. The same text is kept once.
  discardedName(name) {
    const known = this.discardedNames;
    const same = known.find(
      (each) => discardedAs(each).was === name && this.read(each) === this.read(name),
    );
    return (
      same ??
      `discarded ${name} ${Math.max(Date.now(), ...known.map((each) => discardedAs(each).time + 1))}`
    );
  }

  restore(discarded) {
    const { was } = discardedAs(discarded);
    const name =
      this.read(was) === this.starters[was] ? was : this.freeName(was, this.read(discarded));
    this.move(discarded, name);
    return name;
  }

  // Removals go first, to make room. They are taken back if anything does not fit, so a move loses nothing.
  save() {
    const removed = [...this.unsaved]
      .filter(([, text]) => text === null)
      .map(([name]) => [name, this.stored(name)]);
    for (const [name] of removed) this.store(name, null);
    const texts = this.unsavedNames;
    const before = texts.map((name) => [name, this.stored(name)]);
    const saved = texts.filter((name) => this.store(name, this.unsaved.get(name)));
    if (saved.length === texts.length) this.unsaved.clear();
    else if (!removed.length) for (const name of saved) this.unsaved.delete(name);
    else {
      for (const [name] of before) this.store(name, null);
      for (const [name, text] of [...before, ...removed]) this.store(name, text);
    }
  }

  stored(name) {
    return attempt(() => localStorage.getItem(this.prefix + name)) ?? null;
  }

  store(name, text) {
    return attempt(
      () => (
        text === null
          ? localStorage.removeItem(this.prefix + name)
          : localStorage.setItem(this.prefix + name, text),
        true
      ),
    );
  }
}
