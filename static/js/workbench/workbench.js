// The workbench: runs the code on the desk, and shows what app/workbench/session.py says of it.
import { Desk, starters } from "./desk.js";
import { config } from "../base/config.js";
import { addNote, all, copyFrom, html, saveFile, setText } from "../base/dom.js";
import { joinLesson } from "./in-lesson.js";
import { inert } from "./inert.js";
import { addressWith, carryToLinks, isSeed, page, readLink, themeButton } from "../page/link.js";
import { lonePlayer } from "../figure/lone-player.js";
import { fetchCounted, StudentPython } from "./student-python.js";
import { showTips } from "../figure/tips.js";
import { attach } from "../widgets/wall.js";
import { gettext } from "../base/words.js";

const byId = (id) => document.getElementById(id);
const bench = byId("bench");
const region = (name) => bench.querySelector(`[data-region=${CSS.escape(name)}]`);
const blankCurve = region("curve").cloneNode(true);
const loadFilm = lonePlayer(byId("replay"), 4);
const python = new StudentPython(hear, showFailure);
const idle = byId("status").textContent;
const isFramed = parent !== window;
const measured = {}; // for each task, the request that its result is of
let last = null; // the latest request, which any error and printed text belong to
let running = null; // the request that Python is working on
let walls = new Map(); // by number of training mazes
let followsLatest = true;

const MENUS = ["mazes", "n", "runs"]; // the settings that a link can give
const usual = Object.fromEntries(MENUS.map((name) => [name, byId(name).value]));
const request = (task) => ({
  task,
  name: desk.fileName,
  source: desk.source,
  language: config.language,
  seed: byId("seed").value,
  runs: byId("runs").value,
  mazes: byId("mazes").value,
  n: task === "card" ? "" : byId("n").value,
});

function clearMessages() {
  for (const node of [byId("fault"), byId("remarks"), region("printed")]) node.replaceChildren();
  byId("printed").hidden = true;
}

function run(task) {
  if (running) python.stop();
  clearMessages();
  desk.editor?.blame();
  if (!isSeed(byId("seed").value))
    return finish(gettext("A seed is a whole number from 0 to 4294967295."));
  running = last = measured[task] = request(task);
  for (const node of all(bench, `[data-of=${task}]`)) node.hidden = true;
  if (task === "curve") {
    region("curve").replaceChildren(...blankCurve.cloneNode(true).childNodes);
    for (const radio of all(byId("sizes"), "input")) radio.disabled = true;
    [walls, followsLatest] = [new Map(), true];
    loadFilm(false);
    byId("curve").scrollIntoView({ block: "nearest" });
  }
  report(html.dataset.state === "ready" ? gettext("Running…") : gettext("Waiting for Python…"), 0);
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
  else if (type === "show")
    for (const [name, markup] of Object.entries(message.regions))
      region(name).replaceChildren(inert(markup));
  else if (type === "wall") addWall(message);
  else if (type === "numbers") showNumbers(message);
  else if (type === "notes" && last)
    for (const note of message.notes) addNote(byId("remarks"), note);
  else if (type === "done") finish(message.words);
  else if (type === "error") showFault(message.message, message.line);
  else if (type === "crashed") {
    python.restart();
    showFault(
      gettext("Your code brought Python down ({cause}). It has been started again.", {
        cause: message.cause,
      }),
    );
  }
}

function showPrinted(text) {
  if (!last) return;
  region("printed").append(String(text));
  if (!byId("printed").hidden) return;
  byId("printed").hidden = false;
  byId("printed").scrollIntoView({ block: "nearest" });
}

function showFault(words, line) {
  if (!last)
    return finish(
      gettext("The earlier code of {name} stopped with an error.", { name: running.name }),
    );
  finish(
    line
      ? gettext("It stopped at line {line}.", { line: String(line) })
      : gettext("It stopped with an error."),
  );
  addNote(byId("fault"), words);
  if (last.source === desk.source) desk.editor?.blame(line);
  byId("fault").scrollIntoView({ block: "nearest" });
}

// Another file is on the desk, or the same one reset.
function forgetLast() {
  if (!last || (last.name === desk.fileName && last.source === desk.source)) return;
  last = null;
  if (byId("fault").hasChildNodes()) report(idle);
  clearMessages();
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
  loadFilm(plays);
}

function markOutdated() {
  for (const [task, asked] of Object.entries(measured)) {
    const note = byId(`${task}-outdated`);
    note.hidden = JSON.stringify(asked) === JSON.stringify(request(task));
    if (asked.name === desk.fileName)
      setText(note, gettext("The code or the settings have changed since this was measured."));
    else setText(note, gettext("This was measured for {name}.", { name: asked.name }));
  }
}

function showFailure(cause) {
  if (running) finish("");
  byId("failure").hidden = false;
  setText(
    byId("failure").firstElementChild,
    gettext("Python is not running. {cause} Your code is kept.", { cause }),
  );
}

function start() {
  byId("failure").hidden = true;
  python.start(desk.editor ?? desk.loadEditor(fetchCounted(config.site.files.editor)));
}

const linked = readLink({
  workbench: { defaults: { starter: "", ...usual }, controls: [] },
}).workbench;

function fromLink(setting, allowed) {
  if (!linked[setting] || allowed.includes(linked[setting])) return linked[setting] || undefined;
  page.notes.push(
    gettext("In the link, {setting} must be one of {allowed}.", {
      setting,
      allowed: allowed.join(", "),
    }),
  );
}

const stem = (name) => name.replace(/\.py$/, "");
const starter = fromLink("starter", Object.keys(starters).map(stem));
for (const name of MENUS) {
  const allowed = [...byId(name).options].map(({ value }) => value).filter(Boolean);
  byId(name).value = fromLink(name, allowed) ?? usual[name];
}
byId("seed").value = page.seed;
for (const note of page.notes) addNote(byId("page-notes"), note);
delete html.dataset.unread;

// `starter` stays in the address only while that file is open, so that a reload opens the right one.
function rememberPage() {
  const chosen = Object.fromEntries(
    MENUS.map((name) => [name, byId(name).value]).filter(([name, value]) => value !== usual[name]),
  );
  const own = {
    ...chosen,
    ...(starter && (isFramed || stem(desk.name) === starter) && { starter }),
    ...(html.dataset.prose && { prose: "0" }),
  };
  try {
    history.replaceState(
      history.state,
      "",
      addressWith(location.origin + location.pathname, own) + location.hash,
    );
  } catch {
    // A sandboxed frame may not.
  }
  carryToLinks();
  const [link, open] = [byId("whole-page"), starters[desk.name] ? stem(desk.name) : starter];
  if (link) link.href = addressWith(link.pathname, { ...chosen, ...(open && { starter: open }) });
}

const desk = new Desk(starter ? `${starter}.py` : bench.dataset.starter || undefined, {
  onChange: markOutdated,
  onRun: () => run("curve"),
});
desk.onShow = () => {
  forgetLast();
  rememberPage();
};
rememberPage();
themeButton(rememberPage);
showTips({ root: bench });
attach({ root: bench });
byId("run").addEventListener("click", () => run("curve"));
byId("run-card").addEventListener("click", () => run("card"));
byId("stop").addEventListener("click", () => {
  python.stop();
  finish(gettext("Stopped."));
});
byId("failure").querySelector("button").addEventListener("click", start);
for (const name of ["seed", ...MENUS]) {
  byId(name).addEventListener("change", () => {
    if (isSeed(byId("seed").value)) page.seed = String(Number(byId("seed").value));
    rememberPage();
    markOutdated();
  });
}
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
for (const button of all(bench, "[data-copy]"))
  button.addEventListener("click", () => copyFrom(region(button.dataset.copy), button));
for (const button of all(bench, "[data-csv]")) {
  const text = () => region(`${button.dataset.csv}-csv`).textContent;
  button.addEventListener("click", () =>
    saveFile(
      measured[button.dataset.csv].name.replace(/\.py$/, `-${button.dataset.csv}.csv`),
      new Blob([text()], { type: "text/csv" }),
      button,
    ),
  );
}

// The Run bar floats over the page, so whatever is scrolled to must clear it.
const bar = bench.querySelector(".run-bar");
new ResizeObserver(() => bench.style.setProperty("--bar", `${bar.offsetHeight}px`)).observe(bar);
for (const details of all(bench, ".tools details")) {
  details.addEventListener(
    "toggle",
    () => details.open && details.parentNode.scrollIntoView({ block: "nearest" }),
  );
}

if (isFramed) {
  joinLesson();
  new ResizeObserver(() => {
    parent.postMessage(
      { subject: "lti.frameResize", height: Math.ceil(html.getBoundingClientRect().height) },
      "*",
    );
  }).observe(html);
}

// An embed far down a course page costs nothing until it is seen.
new IntersectionObserver((entries, observer) => {
  if (!entries.some((entry) => entry.isIntersecting)) return;
  observer.disconnect();
  start();
}).observe(document.body);
