// The workbench: runs the code on the desk, and shows what app/workbench/session.py says of it.
import { Desk, starters } from "./desk.js";
import { config } from "./config.js";
import { addNote, all, copyFrom, html, saveFile, setText } from "./dom.js";
import { inert } from "./inert.js";
import { carryToLinks, isSeed, keepAddress, page, readLink, themeButton } from "./link.js";
import { Player } from "./player.js";
import { fetchCounted, StudentPython } from "./student-python.js";
import { showTips } from "./tips.js";
import { attach } from "./widgets/wall.js";

const byId = (id) => document.getElementById(id);
const bench = byId("bench");
const region = (name) => bench.querySelector(`[data-region=${CSS.escape(name)}]`);
const blankCurve = region("curve").cloneNode(true);
const player = new Player({ root: byId("replay"), stage: 0 });
const python = new StudentPython(hear, showFailure);
const measured = {}; // for each task, the code and settings that its result is of
let running = null; // the request that Python is working on
let walls = new Map(); // by number of training mazes
let followsLatest = true;

const request = (task) => ({ task, name: desk.name, source: desk.source, seed: byId("seed").value, runs: byId("runs").value });

function run(task) {
  if (running) python.stop();
  byId("fault").replaceChildren();
  desk.editor?.blame();
  if (!isSeed(byId("seed").value)) return finish("A seed is a whole number from 0 to 4294967295.");
  running = request(task);
  measured[task] = JSON.stringify(running);
  for (const node of all(bench, `[data-of=${task}]`)) node.hidden = true;
  region("printed").replaceChildren();
  byId("printed").hidden = true;
  if (task === "curve") {
    region("curve").replaceChildren(...blankCurve.cloneNode(true).childNodes);
    for (const radio of all(byId("sizes"), "input")) radio.disabled = true;
    [walls, followsLatest] = [new Map(), true];
    player.seek(0);
    byId("curve").scrollIntoView({ block: "nearest" });
  }
  report(html.dataset.state === "ready" ? "Running…" : "Waiting for Python…", 0);
  markOutdated();
  if (html.dataset.state === "failed") start();
  python.ask(running);
}

// Progress is for the eye; a screen reader hears only how a run begins and ends.
function report(words, share) {
  const wasOnStop = document.activeElement === byId("stop");
  byId("status").setAttribute("aria-live", share ? "off" : "polite");
  setText(byId("status"), words);
  byId("done").value = share ?? 0;
  byId("done").hidden = !running;
  byId("stop").disabled = !running;
  bench.dataset.busy = Boolean(running);
  if (wasOnStop && !running) byId("run").focus({ preventScroll: true });
}

function finish(words) {
  running = null;
  report(words);
}

function hear(message) {
  const { type } = message;
  if (!running) return;
  if (type === "progress") report(message.words, Number(message.share) || 0);
  else if (type === "print") showPrinted(message.text);
  else if (type === "show") for (const [name, markup] of Object.entries(message.regions)) region(name).replaceChildren(inert(markup));
  else if (type === "wall") addWall(message);
  else if (type === "numbers") showNumbers(message);
  else if (type === "done") finish(message.words);
  else if (type === "error") showFault(message.message, message.line);
  else if (type === "crashed") {
    python.restart();
    showFault(`Your code brought Python down (${message.cause}). It has been started again.`);
  }
}

function showPrinted(text) {
  region("printed").append(String(text));
  if (!byId("printed").hidden) return;
  byId("printed").hidden = false;
  byId("printed").scrollIntoView({ block: "nearest" });
}

function showFault(words, line) {
  const isSameCode = running.source === desk.source;
  finish(line ? `It stopped at line ${line}.` : "It stopped with an error.");
  addNote(byId("fault"), words);
  if (isSameCode) desk.editor?.blame(line);
  byId("fault").scrollIntoView({ block: "nearest" });
}

function showNumbers({ task, table, csv, command }) {
  region(`${task}-table`).replaceChildren(inert(table));
  setText(region(`${task}-csv`), csv);
  setText(region(`${task}-command`), command);
  for (const node of all(bench, `[data-of=${task}]`)) node.hidden = false;
  if (task === "card") byId("card").scrollIntoView({ block: "nearest" });
}

function addWall(message) {
  walls.set(String(message.n), message);
  const radio = all(byId("sizes"), "input").find(({ value }) => value === String(message.n));
  radio.disabled = false;
  byId("held-out").hidden = false;
  if (!followsLatest) return;
  radio.checked = true;
  showWall();
}

const shownWall = () => walls.get(byId("sizes").querySelector(":checked").value);

// It opens on a failure, if there is one: that is what there is to learn from.
function showWall(picked) {
  region("wall").replaceChildren(inert(shownWall().wall));
  const failed = region("wall").querySelector(".failed")?.closest("button");
  showReplay(picked ?? failed?.dataset.maze ?? "0", false);
}

function showReplay(maze, plays) {
  for (const button of all(region("wall"), "button")) {
    button.setAttribute("aria-pressed", button.dataset.maze === maze);
    button.tabIndex = button.dataset.maze === maze ? 0 : -1;
  }
  byId("replay").replaceChildren(inert(shownWall().replays[maze]));
  player.film = null; // so that picking the same maze again plays it again
  player.load(plays);
}

function markOutdated() {
  for (const [task, asked] of Object.entries(measured)) {
    byId(`${task}-outdated`).hidden = asked === JSON.stringify(request(task));
  }
}

function showFailure(cause) {
  if (running) finish("");
  byId("failure").hidden = false;
  setText(byId("failure").firstElementChild, `Python is not running. ${cause} Your code is kept.`);
}

function start() {
  byId("failure").hidden = true;
  python.start(desk.editor ?? desk.loadEditor(fetchCounted(config.site.files.editor)));
}

const linked = readLink({ workbench: { defaults: { starter: "" }, controls: [] } }).workbench;
const starter = starters[`${linked.starter}.py`] ? `${linked.starter}.py` : undefined;
if (linked.starter && !starter) page.notes.push(`In the link, starter must be one of ${Object.keys(starters).join(", ").replaceAll(".py", "")}.`);
for (const note of page.notes) addNote(byId("page-notes"), note);
delete html.dataset.unread;
byId("seed").value = page.seed;
const desk = new Desk(starter, { onChange: markOutdated, onRun: () => run("curve") });

function rememberPage() {
  keepAddress([]);
  carryToLinks();
}

carryToLinks();
themeButton(rememberPage);
showTips({ root: bench });
attach({ root: bench });
byId("run").addEventListener("click", () => run("curve"));
byId("run-card").addEventListener("click", () => run("card"));
byId("stop").addEventListener("click", () => {
  python.stop();
  finish("Stopped.");
});
byId("failure").querySelector("button").addEventListener("click", start);
byId("runs").addEventListener("change", markOutdated);
byId("seed").addEventListener("change", ({ target }) => {
  if (isSeed(target.value)) page.seed = String(Number(target.value));
  rememberPage();
  markOutdated();
});
byId("desk-file").addEventListener("change", () => {
  byId("fault").replaceChildren();
  rememberPage(); // which drops `starter`, so that a reload opens this file
});
byId("sizes").addEventListener("change", () => {
  followsLatest = false;
  showWall(region("wall").querySelector("[aria-pressed=true]").dataset.maze);
});
region("wall").addEventListener("focusin", () => (followsLatest = false));
region("wall").addEventListener("click", ({ target }) => {
  const maze = target.closest("button")?.dataset.maze;
  if (!maze) return;
  followsLatest = false;
  showReplay(maze, true);
  byId("replay").scrollIntoView({ block: "nearest" });
});
for (const button of all(bench, "[data-copy]")) button.addEventListener("click", () => copyFrom(region(button.dataset.copy), button));
for (const button of all(bench, "[data-csv]")) {
  const text = () => region(`${button.dataset.csv}-csv`).textContent;
  button.addEventListener("click", () => saveFile(desk.name.replace(/\.py$/, `-${button.dataset.csv}.csv`), new Blob([text()], { type: "text/csv" }), button));
}

if (parent !== window) {
  new ResizeObserver(() => {
    parent.postMessage({ subject: "lti.frameResize", height: Math.ceil(html.getBoundingClientRect().height) }, "*");
  }).observe(html);
}

// An embed far down a course page costs nothing until it is seen.
new IntersectionObserver((entries, observer) => {
  if (!entries.some((entry) => entry.isIntersecting)) return;
  observer.disconnect();
  start();
}).observe(document.body);
