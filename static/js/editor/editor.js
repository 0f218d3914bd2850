// Changes the setting `maze` by pointer and keyboard. app/ui/editor.py makes the controls.
// Each finished edit raises the event "maze-edited", upon which the address must hold the maze.
import { addNote, all, setText, showIn } from "../base/dom.js";
import { KeptMazes, sameMaze } from "./kept-mazes.js";
import { decodeMaze, encodeMaze, isMazeCode, mazeText, resized, withCutPart } from "./maze-code.js";
import { MazeImport } from "./maze-import.js";
import { gettext } from "../base/words.js";

const ARROW_KEYS = { ArrowUp: [-1, 0], ArrowRight: [0, 1], ArrowDown: [1, 0], ArrowLeft: [0, -1] };
const clamp = (value, size) => Math.max(0, Math.min(size - 1, value));

export class Editor {
  constructor(figure) {
    Object.assign(this, {
      figure,
      root: figure.root,
      tool: "wall",
      history: [],
      undone: [],
      cursor: [1, 1],
    });
    this.kept = new KeptMazes(figure.name);
    this.files = new MazeImport(this);
    const on = (type, selector, handle) =>
      this.root.addEventListener(type, (event) => {
        const node = event.target.closest(selector);
        if (node && this.isOpen) handle(node, event);
      });
    on("click", "button[data-edit]", (button) => {
      const action = button.dataset.edit;
      (action in this ? this : this.files)[action](button);
    });
    on("change", "input[data-edit], select[data-edit]", (input) => this.changeOption(input));
    on("input", "textarea[data-edit]", () => this.files.typed());
    on("keydown", "[data-canvas]", (_, event) => this.key(event));
    on("pointerdown", "[data-canvas]", (canvas, event) => this.press(canvas, event));
    on(
      "pointermove",
      "[data-canvas]",
      (_, event) => this.stroke && this.dragTo(this.tileAt(event)),
    );
    on("pointerup", "[data-canvas]", (_, event) => this.release(event));
    on("lostpointercapture", "[data-canvas]", () => this.endStroke());
  }

  part = (name) => this.root.querySelector(`[data-edit=${name}]`);

  say(words, warning) {
    setText(this.part("message"), words);
    if (warning !== undefined) this.part("warning").replaceChildren();
    if (warning) addNote(this.part("warning"), warning);
    if (words) showIn(this.root.querySelector(".controls"), this.part("report"));
  }

  // With a link's hide=editor, the maze is only to be looked at.
  get isLocked() {
    return this.figure.state.setup.hide.includes("editor");
  }

  get isOpen() {
    return (
      this.figure.values.step === "editor" &&
      !this.isLocked &&
      Boolean(this.offered) &&
      isMazeCode(this.state.maze)
    );
  }

  // With no maze of the reader's own, the figure's is the one to draw on.
  get state() {
    return { maze: this.figure.values.maze || this.offered.maze, ask: this.figure.values.ask };
  }

  get maze() {
    return decodeMaze(this.state.maze);
  }

  get text() {
    return mazeText(this.withoutStandIns(this.maze));
  }

  apply({ maze, ask }) {
    this.last = { maze, ask };
    this.figure.change({ maze, ask }, { plays: false });
    if (!this.stroke) this.announce();
  }

  announce() {
    this.root.dispatchEvent(new Event("maze-edited", { bubbles: true, composed: true }));
  }

  // Shows and keeps `next`, which takes the place of `replaced` among the kept mazes.
  // Undo takes it out of them again, unless it `stays`.
  adopt(next, replaced, { joinsLast = false, stays = false } = {}) {
    const step = joinsLast
      ? this.history.pop()
      : { state: this.state, lost: this.kept.find(replaced) };
    this.history.push({ ...step, gained: !stays && !this.kept.has(next) && next });
    this.undone = [];
    this.kept.replace(replaced, { ...next, uncut: next.uncut ?? this.kept.find(next)?.uncut });
    this.apply(next);
  }

  edit(
    maze,
    {
      ask = this.state.ask,
      uncut = this.kept.find(this.state)?.uncut,
      joinsLast,
      keepsOld,
      merges,
    } = {},
  ) {
    const next = { maze: encodeMaze(maze), ask, uncut };
    if (sameMaze(next, this.state)) return false;
    const replaced = keepsOld || sameMaze(this.passed, this.state) ? null : this.state;
    this.passed = !merges && this.kept.find(next); // drawing on from another kept maze must not use that one up
    this.adopt(next, replaced, { joinsLast });
    return true;
  }

  undo() {
    if (this.history.length) this.takeBack(this.history, this.undone);
    else this.say(gettext("There is nothing to undo."));
  }

  redo() {
    if (this.undone.length) this.takeBack(this.undone, this.history);
    else this.say(gettext("There is nothing to redo."));
  }

  takeBack(steps, opposites) {
    const { state, gained, lost } = steps.pop();
    opposites.push({ state: this.state, gained: lost, lost: gained });
    if (gained || lost) this.kept.replace(gained, lost);
    this.say("");
    this.apply(state);
  }

  showKept() {
    const language = document.documentElement.lang.replace(/^(en)?$/, "en-GB");
    const when = (time) =>
      new Date(time).toLocaleString(language, { dateStyle: "short", timeStyle: "short" });
    const size = (maze) => maze.split(".").slice(1, 3).join("×");
    this.choices = [
      ...this.kept.list.map((entry) => ({
        ...entry,
        label: gettext("Yours, {size}, {time}", { size: size(entry.maze), time: when(entry.time) }),
      })),
      this.linked && { ...this.linked, label: gettext("The one given") },
      this.offered && { ...this.offered, label: gettext("The figure’s") },
    ].filter(Boolean);
    const menu = this.part("kept");
    const labels = this.choices.map(({ label }) => label);
    if (labels.join() !== [...menu.options].map(({ text }) => text).join()) {
      menu.replaceChildren(...labels.map((label) => new Option(label)));
    }
    menu.selectedIndex = this.choices.findIndex((choice) => sameMaze(choice, this.state));
    this.part("unstored").hidden = this.kept.isStored;
  }

  // Runs after each drawing: puts back what only the script knows.
  drawn() {
    const canvas = this.root.querySelector("[data-canvas]");
    this.offered = canvas && { maze: canvas.dataset.canvas, ask: "none" };
    if (canvas && this.isLocked)
      for (const name of ["role", "tabindex", "aria-label", "aria-description", "data-canvas"])
        canvas.removeAttribute(name);
    if (!this.isOpen) return;
    // A maze that the reader made comes back when they open the editor, and never unasked.
    const own = !this.figure.values.maze && (this.kept.find(this.last) ?? this.kept.list[0]);
    if (own && !sameMaze(own, this.last)) Object.assign(this, { history: [], undone: [] });
    if (own) return this.apply(own);
    const maze = this.maze;
    if (
      ![this.last, this.offered].some((known) => sameMaze(known, this.state)) &&
      !this.kept.has(this.state)
    ) {
      this.linked = this.state;
      if (this.kept.list.length)
        this.say(gettext("This maze was given. Yours are under “Size and saved mazes”."));
    }
    this.last = this.state;
    this.showKept();
    for (const radio of all(this.root, "[data-edit=tool]"))
      radio.checked = radio.value === this.activeTool;
    for (const side of ["rows", "cols"]) {
      if (this.root.getRootNode().activeElement !== this.part(side))
        this.part(side).value = maze[side];
    }
    this.files.show();
    canvas.classList.toggle("zoomed", this.part("zoom").checked);
    canvas.style.setProperty("--cols", maze.cols);
    this.cursor = [clamp(this.cursor[0], maze.rows), clamp(this.cursor[1], maze.cols)];
    const svg = canvas.querySelector("svg");
    const box =
      svg.querySelector(".cursor") ??
      svg.appendChild(document.createElementNS(svg.namespaceURI, "path"));
    box.setAttribute("class", "cursor");
    box.setAttribute("d", `M${this.cursor[1] - 0.5} ${this.cursor[0] - 0.5}h1v1h-1z`);
  }

  withoutStandIns(maze) {
    const { ask } = this.state;
    const known = (end) => (ask === end || ask === "both" ? -1 : maze[end]);
    return { ...maze, start: known("start"), goal: known("goal") };
  }

  get activeTool() {
    return { none: this.tool, both: "start" }[this.state.ask] ?? this.state.ask;
  }

  // Applies a tool to one tile. `stroke` remembers whether this drag draws walls or erases them.
  use(tool, [row, col], stroke = {}) {
    const maze = this.maze;
    const tile = row * maze.cols + col;
    let { ask } = this.state;
    if (tool === "wall") {
      if (tile === maze.start || tile === maze.goal) return;
      maze.walls[tile] = stroke.wall ??= 1 - maze.walls[tile];
    } else {
      const other = tool === "start" ? "goal" : "start";
      if (maze.walls[tile])
        return this.say(
          tool === "start"
            ? gettext("The start needs a free tile.")
            : gettext("The goal needs a free tile."),
        );
      if (maze[other] === tile && ![other, "both"].includes(ask)) {
        return this.say(
          other === "start"
            ? gettext("That tile is the start.")
            : gettext("That tile is the goal."),
        );
      }
      if (maze[other] === tile) maze[other] = maze[tool];
      maze[tool] = tile;
      ask = ask === "both" ? other : ask === tool ? "none" : ask;
    }
    stroke.changed = this.edit(maze, { ask, joinsLast: stroke.changed }) || stroke.changed;
  }

  tileAt({ clientX, clientY }) {
    const toMaze = this.root.querySelector("[data-canvas] svg").getScreenCTM().inverse();
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toMaze);
    const { rows, cols } = this.maze;
    return [clamp(Math.round(y), rows), clamp(Math.round(x), cols)];
  }

  // Zoomed in, a finger scrolls the maze and only a tap draws.
  isTap = (event) => event.pointerType === "touch" && this.part("zoom").checked;

  press(canvas, event) {
    if (event.button !== 0 || this.isTap(event) || !event.target.closest("svg")) return;
    canvas.setPointerCapture(event.pointerId);
    this.cursor = this.tileAt(event);
    const maze = this.maze;
    const grabbed = ["start", "goal"].find(
      (end) => maze[end] === this.cursor[0] * maze.cols + this.cursor[1],
    );
    this.stroke = {
      tool: (this.state.ask === "none" && this.tool === "wall" && grabbed) || this.activeTool,
    };
    this.use(this.stroke.tool, this.cursor, this.stroke);
  }

  // A fast drag skips tiles, so walk to the pointer one tile at a time.
  dragTo(tile) {
    while (this.cursor[0] !== tile[0] || this.cursor[1] !== tile[1]) {
      const axis = Math.abs(tile[0] - this.cursor[0]) > Math.abs(tile[1] - this.cursor[1]) ? 0 : 1;
      this.cursor = this.cursor.with(
        axis,
        this.cursor[axis] + Math.sign(tile[axis] - this.cursor[axis]),
      );
      this.use(this.stroke.tool, this.cursor, this.stroke);
    }
  }

  release(event) {
    if (this.isTap(event)) this.use(this.activeTool, (this.cursor = this.tileAt(event)));
    this.endStroke();
  }

  endStroke() {
    if (this.stroke?.changed) this.announce();
    this.stroke = null;
  }

  key(event) {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const tool = { " ": this.activeTool, Enter: this.activeTool, s: "start", g: "goal" }[key];
    if (key === "y" || (key === "z" && event.shiftKey)) this.redo();
    else if (key === "z") this.undo();
    else if (event.ctrlKey || event.metaKey || event.altKey) return;
    else if (tool) this.use(tool, this.cursor);
    else if (key in ARROW_KEYS)
      this.cursor = this.cursor.map((value, axis) => value + ARROW_KEYS[key][axis]);
    else return;
    event.preventDefault();
    this.drawn();
    if (this.part("zoom").checked)
      this.root.querySelector(".cursor").scrollIntoView({ block: "nearest", inline: "nearest" });
    const maze = this.withoutStandIns(this.maze);
    const tile = this.cursor[0] * maze.cols + this.cursor[1];
    const what =
      ["start", "goal"].find((end) => maze[end] === tile) ?? ["floor", "wall"][maze.walls[tile]];
    const at = { row: this.cursor[0], column: this.cursor[1] };
    const words = {
      start: gettext("Row {row}, column {column}: start.", at),
      goal: gettext("Row {row}, column {column}: goal.", at),
      floor: gettext("Row {row}, column {column}: floor.", at),
      wall: gettext("Row {row}, column {column}: wall.", at),
    };
    this.say(words[what]);
  }

  changeOption(input) {
    const { edit } = input.dataset;
    if (edit === "tool") this.tool = input.value;
    else if (edit === "kept") this.switchTo(this.choices[input.selectedIndex]);
    else if (edit === "file") this.files.upload(input);
    else if (input.type === "number") this.resize(input);
    else if (edit !== "zoom") this.files.answered();
    this.drawn();
  }

  switchTo(choice) {
    this.history.push({ state: this.state });
    this.undone = [];
    this.files.begin();
    this.say("", "");
    this.apply(choice);
  }

  resize(input) {
    const [rows, cols] = ["rows", "cols"].map((side) => Number(this.part(side).value));
    const fits = (side) => Number.isInteger(side) && side >= 1 && side <= Number(input.max);
    if (fits(rows) && fits(cols) && rows * cols > 1) return this.cutTo(rows, cols);
    this.say(
      gettext("A maze can have from 1×2 to {most}×{most} tiles.", { most: Number(input.max) }),
    );
    input.value = this.maze[input.dataset.edit];
  }

  // What falls outside stays with the kept maze, and comes back when the maze grows again.
  cutTo(rows, cols) {
    const { uncut } = this.kept.find(this.state) ?? {};
    const whole = isMazeCode(uncut) ? withCutPart(this.maze, decodeMaze(uncut)) : this.maze;
    const isCut = rows < whole.rows || cols < whole.cols;
    this.edit(resized(whole, rows, cols), {
      uncut: isCut ? encodeMaze(whole) : null,
      keepsOld: isCut && !uncut,
      merges: true,
    });
    this.say(isCut ? gettext("What was cut off comes back when you enlarge the maze.") : "");
  }

  clear() {
    this.edit({ ...this.maze, walls: this.maze.walls.fill(0) }, { keepsOld: true, uncut: null });
  }
}
