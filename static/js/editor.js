// Changes the setting `maze` by pointer, keyboard or import. app/ui/editor.py makes the controls.
import { all, saveFile, setText } from "./dom.js";
import { decodeMaze, encodeMaze, mazeText, resized } from "./maze-code.js";

const MAX_FILE_BYTES = 1e6;
const ARROW_KEYS = { ArrowUp: [-1, 0], ArrowRight: [0, 1], ArrowDown: [1, 0], ArrowLeft: [0, -1] };
const clamp = (value, size) => Math.max(0, Math.min(size - 1, value));

export class Editor {
  constructor(figure) {
    Object.assign(this, { figure, root: figure.root, tool: "wall", history: [], cursor: [1, 1] });
    const on = (type, selector, handle) =>
      this.root.addEventListener(type, (event) => {
        const node = event.target.closest(selector);
        if (node && (this.state.maze || node.dataset.own)) handle(node, event);
      });
    on("click", "[data-own]", (button) => this.open(button.dataset.own));
    on("click", "button[data-edit]", (button) => this[button.dataset.edit]());
    on("change", "input[data-edit]", (input) => this.changeOption(input));
    on("input", "textarea[data-edit]", () => (this.isTyping = true));
    on("keydown", "[data-canvas]", (_, event) => this.key(event));
    on("pointerdown", "[data-canvas]", (canvas, event) => this.press(canvas, event));
    on("pointermove", "[data-canvas]", (_, event) => this.stroke && this.dragTo(this.tileAt(event)));
    on("pointerup", "[data-canvas]", (_, event) => this.release(event));
    on("lostpointercapture", "[data-canvas]", () => (this.stroke = null));
  }

  part = (name) => this.root.querySelector(`[data-edit=${name}]`);
  say = (words) => this.part("message") && setText(this.part("message"), words);

  get state() {
    return { maze: this.figure.values.maze, ask: this.figure.values.ask };
  }

  get maze() {
    return decodeMaze(this.figure.values.maze);
  }

  // A maze that the reader made comes back when the editor opens again.
  open(shown) {
    const isOwn = this.last && this.last.maze !== this.borrowed;
    if (!isOwn) this.borrowed = shown;
    this.apply(isOwn ? this.last : { maze: shown, ask: "none" }, "editor");
  }

  apply(state, reveal) {
    this.last = state;
    this.figure.change({ ...state, ...("batch" in this.figure.values && { batch: "0" }) }, { autoplay: false, reveal });
  }

  edit(maze, { ask = this.state.ask, joinsLast = false } = {}) {
    const next = { maze: encodeMaze(maze), ask };
    if (next.maze === this.state.maze && ask === this.state.ask) return false;
    if (!joinsLast) this.history.push(this.state);
    this.apply(next);
    return true;
  }

  // Runs after each drawing: puts back what only the script knows.
  drawn() {
    const canvas = this.root.querySelector("[data-canvas]");
    if (!canvas || !this.state.maze) return;
    const maze = this.maze;
    this.last = this.state;
    for (const radio of all(this.root, "[data-edit=tool]")) radio.checked = radio.value === this.activeTool;
    for (const side of ["rows", "cols"]) {
      if (this.root.getRootNode().activeElement !== this.part(side)) this.part(side).value = maze[side];
    }
    if (!this.isTyping) this.part("text").value = mazeText(this.withoutStandIns(maze));
    canvas.classList.toggle("zoomed", this.part("zoom").checked);
    canvas.style.setProperty("--cols", maze.cols);
    this.cursor = [clamp(this.cursor[0], maze.rows), clamp(this.cursor[1], maze.cols)];
    const svg = canvas.querySelector("svg");
    const box = svg.querySelector(".cursor") ?? svg.appendChild(document.createElementNS(svg.namespaceURI, "path"));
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
      if (maze.walls[tile]) return this.say(`The ${tool} needs a free tile.`);
      if (maze[other] === tile && ![other, "both"].includes(ask)) return this.say(`That tile is the ${other}.`);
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
    const grabbed = ["start", "goal"].find((end) => maze[end] === this.cursor[0] * maze.cols + this.cursor[1]);
    this.stroke = { tool: (this.state.ask === "none" && this.tool === "wall" && grabbed) || this.activeTool };
    this.use(this.stroke.tool, this.cursor, this.stroke);
  }

  // A fast drag skips tiles, so walk to the pointer one tile at a time.
  dragTo(tile) {
    while (this.cursor[0] !== tile[0] || this.cursor[1] !== tile[1]) {
      const axis = Math.abs(tile[0] - this.cursor[0]) > Math.abs(tile[1] - this.cursor[1]) ? 0 : 1;
      this.cursor = this.cursor.with(axis, this.cursor[axis] + Math.sign(tile[axis] - this.cursor[axis]));
      this.use(this.stroke.tool, this.cursor, this.stroke);
    }
  }

  release(event) {
    if (this.isTap(event)) this.use(this.activeTool, (this.cursor = this.tileAt(event)));
    this.stroke = null;
  }

  key(event) {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const tool = { " ": this.activeTool, Enter: this.activeTool, s: "start", g: "goal" }[key];
    if (key === "z") this.undo();
    else if (event.ctrlKey || event.metaKey || event.altKey) return;
    else if (tool) this.use(tool, this.cursor);
    else if (key in ARROW_KEYS) this.cursor = this.cursor.map((value, axis) => value + ARROW_KEYS[key][axis]);
    else return;
    event.preventDefault();
    this.drawn();
    this.root.querySelector(".cursor").scrollIntoView({ block: "nearest", inline: "nearest" });
    const maze = this.withoutStandIns(this.maze);
    const tile = this.cursor[0] * maze.cols + this.cursor[1];
    const what = ["start", "goal"].find((end) => maze[end] === tile) ?? ["floor", "wall"][maze.walls[tile]];
    this.say(`Row ${this.cursor[0]}, column ${this.cursor[1]}: ${what}.`);
  }

  changeOption(input) {
    const { edit } = input.dataset;
    if (edit === "tool") this.tool = input.value;
    else if (edit === "file") this.upload(input);
    else if (edit === "ones") this.import(this.source);
    else if (edit !== "zoom") this.resize(input);
    this.drawn();
  }

  resize(input) {
    const [rows, cols] = ["rows", "cols"].map((side) => Number(this.part(side).value));
    const fits = (side) => Number.isInteger(side) && side >= 1 && side <= Number(input.max);
    if (fits(rows) && fits(cols) && rows * cols > 1) return this.edit(resized(this.maze, rows, cols));
    this.say(`A maze can have from 1×2 to ${input.max}×${input.max} tiles.`);
    input.value = this.maze[input.dataset.edit];
  }

  undo() {
    if (this.history.length) this.apply(this.history.pop());
    else this.say("There is nothing to undo.");
  }

  clear() {
    this.edit({ ...this.maze, walls: this.maze.walls.fill(0) });
  }

  save() {
    saveFile("maze.txt", new Blob([mazeText(this.withoutStandIns(this.maze))], { type: "text/plain" }));
  }

  paste() {
    const text = this.part("text").value;
    if (new Blob([text]).size > MAX_FILE_BYTES) return this.say("Not imported. The text is over 1 MB.");
    this.part("ones").checked = false;
    this.import({ text });
  }

  upload(input) {
    const [file] = input.files;
    input.value = "";
    if (!file) return;
    if (file.size > MAX_FILE_BYTES) return this.say("Not imported. The file is over 1 MB.");
    const reader = new FileReader();
    reader.onload = () => this.import({ file: reader.result.split(",")[1] ?? "" });
    reader.onerror = () => this.say("Not imported. The file could not be opened.");
    this.part("ones").checked = false;
    reader.readAsDataURL(file);
  }

  async import(source) {
    this.source = source;
    const imported = await this.figure.importMaze({ ...source, floor: this.part("ones").checked });
    if (!imported || !this.part("ones")) return;
    this.say(imported.message);
    if (!imported.values) return;
    this.part("ones").parentNode.hidden = !imported.ones_matter;
    this.isTyping = false;
    this.history.push(this.state);
    this.apply(imported.values, imported.values.ask === "none" ? null : "canvas");
  }
}
