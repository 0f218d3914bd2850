// The mazes that the reader drew or imported in one figure, newest first: { maze, ask, time, uncut }.
// `uncut` is the maze as it was before Rows or Columns cut a part off, if they did.
// It is a list, so that editing a link's maze, or one in another tab, costs no earlier one.
import { isMazeCode } from "./maze-code.js";

const isKeptMaze = (entry) =>
  isMazeCode(entry?.maze) && ["none", "start", "goal", "both"].includes(entry.ask);
export const sameMaze = (a, b) => a?.maze === b?.maze && a?.ask === b?.ask;

export class KeptMazes {
  constructor(figureName) {
    this.key = `mazegap.mazes.${figureName}`;
    this.inMemory = [];
  }

  // Whether the mazes outlive the page. A sandbox, a privacy setting or a full store forbids that.
  get isStored() {
    this.mayStore ??= this.store(`${this.key}.trial`, "1") && this.store(`${this.key}.trial`, null);
    return this.mayStore;
  }

  get list() {
    if (this.hasUnstored) return this.inMemory;
    try {
      return JSON.parse(localStorage.getItem(this.key)).filter(isKeptMaze);
    } catch {
      return this.inMemory;
    }
  }

  find = (state) => this.list.find((entry) => sameMaze(entry, state));
  has = (state) => Boolean(this.find(state));

  // Either may be missing.
  replace(old, fresh) {
    const others = this.list.filter((entry) => !sameMaze(entry, old) && !sameMaze(entry, fresh));
    this.inMemory = fresh ? [{ ...fresh, time: Date.now() }, ...others] : others;
    this.mayStore = this.store(this.key, JSON.stringify(this.inMemory));
    this.hasUnstored = !this.mayStore;
  }

  store(key, text) {
    try {
      if (text === null) localStorage.removeItem(key);
      else localStorage.setItem(key, text);
      return true;
    } catch {
      return false;
    }
  }
}
