// A student's files, by name: each starter as they have changed it, and those that they opened.
// They are kept in this browser's storage, where that is allowed, and never in the address.

export class Drafts {
  constructor(siteRoot, starters) {
    this.starters = starters;
    this.prefix = `mazegap-workbench ${siteRoot} `;
    this.unsaved = new Map(); // what storage would not take
    this.isSaved = this.use((storage) => Boolean(storage));
  }

  use(action) {
    try {
      return action(localStorage);
    } catch {
      return undefined; // a sandboxed frame has no storage, and any storage can be full
    }
  }

  get ownNames() {
    const keys = this.use(Object.keys) ?? [];
    const stored = keys.filter((key) => key.startsWith(this.prefix)).map((key) => key.slice(this.prefix.length));
    return [...new Set([...stored, ...this.unsaved.keys()])].filter((name) => name.endsWith(".py") && !this.starters[name]).sort();
  }

  read(name) {
    return this.unsaved.get(name) ?? this.use((storage) => storage.getItem(this.prefix + name)) ?? this.starters[name] ?? null;
  }

  write(name, text) {
    this.isSaved = this.use((storage) => (storage.setItem(this.prefix + name, text), true));
    if (this.isSaved) this.unsaved.delete(name);
    else this.unsaved.set(name, text);
  }

  remove(name) {
    this.unsaved.delete(name);
    this.use((storage) => storage.removeItem(this.prefix + name));
  }

  // Keeps `text` under `wanted`, or a name like it, so that it replaces nothing. Returns the name.
  add(wanted, text) {
    const stem = wanted.replace(/\.py$/i, "").replace(/[^\p{L}\p{N}_]+/gu, "_").slice(0, 60) || "agent";
    let name = `${stem}.py`;
    for (let copy = 2; (this.read(name) ?? text) !== text; copy += 1) name = `${stem}_${copy}.py`;
    this.write(name, text);
    return name;
  }
}
