// Shows the votes of the tile that the reader has chosen in episodes/why.py's maze. The tile is a note in the state.
// A set of moves is a number with a bit for each: up, right, down, left.
import { all, setText } from "../base/dom.js";
import { showFrame } from "../figure/player.js";
import { isAsking, note } from "../figure/state.js";
import { gettext, ngettext, number } from "../base/words.js";

const ARROWS = "↑→↓←";
const STEPS = ["v-1", "h1", "v1", "h-1"];
const KEYS = { ArrowUp: [0, -1], ArrowRight: [1, 0], ArrowDown: [0, 1], ArrowLeft: [-1, 0] };
const movesIn = (bits) => [0, 1, 2, 3].filter((move) => (bits >> move) & 1);

const toneOf = (move, best) => ((best >> move) & 1 ? "generalist" : "unseen");

function surveyOf({ root, state }) {
  const box = root.querySelector("[data-polls]");
  if (!box) return null;
  const given = JSON.parse(box.querySelector("[data-voters]").dataset.voters);
  const indexOf = (wanted) => given.tiles.findIndex(({ tile }) => tile === wanted);
  const index = [state.notes.tile, given.first].map(indexOf).find((each) => each >= 0);
  const placeOf = (tile) => [tile % given.cols, Math.floor(tile / given.cols)];
  return { box, index, placeOf, ...given, ...JSON.parse(box.dataset.polls) };
}

// Of the tiles with a `cost`, the one with the least.
function choose(figure, cost) {
  const { tiles, placeOf, index } = surveyOf(figure);
  const from = placeOf(tiles[index].tile);
  const costs = tiles.map(({ tile }) => cost(placeOf(tile), from) ?? Infinity);
  const least = Math.min(...costs);
  const next = costs.indexOf(least);
  if (least < Infinity && next !== index) figure.act(note, "tile", tiles[next].tile);
}

function explain({ votes, leaders, best, voters }) {
  if (!leaders) return gettext("No training tile looked like this, so it must guess.");
  if (leaders & ~best)
    return movesIn(leaders).length > 1
      ? gettext("The votes tie, and one of those moves is a detour here.")
      : gettext("The winning move suited its training, but here it is a detour.");
  const most = votes[movesIn(leaders)[0]];
  for (const [home, tiles] of voters) {
    const quirk = tiles.find(([, moves]) => moves & ~best);
    if (quirk)
      return gettext("Maze {number}’s quirk is outvoted, {most} to {few}.", {
        number: home + 1,
        most,
        few: votes[movesIn(quirk[1] & ~best)[0]],
      });
  }
  return ngettext("{n} vote leads it the right way.", "{n} votes lead it the right way.", most);
}

function showVoter(place, [home, tiles], { homes, placeOf, reach, cols }, best) {
  const [goal, rows] = homes[home];
  const [walls, routes, star] = place.firstChild.children;
  const runs = rows.flatMap((bits, y) =>
    Array.from({ length: cols }, (_, x) => ((bits >> x) & 1 ? `M${x} ${y}h0` : "")),
  );
  walls.setAttribute("d", runs.join(""));
  star.setAttribute("transform", `translate(${goal})scale(1.5)`);
  // Of a maze's voting tiles we draw one: a quirk, if it has any.
  const [tile, , route] = tiles.find(([, moves]) => moves & ~best) ?? tiles[0];
  const [at, side] = [placeOf(tile), 2 * reach];
  routes.setAttribute("class", toneOf(route[0], best));
  routes.innerHTML = `<path class="frame" d="M${at}m-${reach}-${reach}h${side}v${side}h-${side}z"/>
    <path d="M${at}${[...route].map((move) => STEPS[move]).join("")}"/><path class="dot" d="M${at}h0"/>`;
  const ballots = tiles
    .flatMap(([, moves]) => movesIn(moves))
    .map((move) => `<b class="${toneOf(move, best)}">${ARROWS[move]}</b>`);
  place.lastChild.innerHTML = `<span></span> ${ballots.join("")}`;
  setText(place.lastChild.firstChild, gettext("Maze {number}", { number: home + 1 }));
}

function show(figure) {
  const survey = surveyOf(figure);
  if (!survey) return;
  const { box, index, tiles, polls, n, placeOf, across } = survey;
  const { tile, best, row } = tiles[index];
  const voters = tiles[index].voters.filter(([home]) => home < n);
  const place = (selector, at) =>
    box.querySelector(selector).setAttribute("transform", `translate(${at})`);
  place(".chosen", placeOf(tile));
  place(".known circle", row === null ? [-99, 0] : [row % across, Math.floor(row / across)]);
  for (const node of all(box, "[data-frames]"))
    showFrame(node, JSON.parse(node.dataset.frames), index);
  const [votes, leaders] = [polls[index], polls[index][4]];
  all(box, ".side").forEach((side, move) => {
    const lead = (leaders >> move) & 1 ? "leads" : "";
    side.setAttribute("class", `side ${votes[move] ? toneOf(move, best) : "none"} ${lead}`);
    setText(side.lastChild, number(votes[move]));
  });
  setText(box.querySelector(".says"), explain({ votes, leaders, best, voters }));
  all(box, "li").forEach((each, at) => {
    each.className = voters[at] ? "" : "unvoted";
    if (voters[at]) showVoter(each, voters[at], survey, best);
  });
}

export function attach(figure) {
  const { root } = figure;
  const fieldOf = ({ target }) => !isAsking(figure.state) && target.closest("[data-tiles]");
  root.addEventListener("click", (event) => {
    const board = fieldOf(event)?.firstChild;
    if (!board) return;
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(
      board.getScreenCTM().inverse(),
    );
    choose(figure, (to) => Math.hypot(to[0] - x, to[1] - y));
  });
  root.addEventListener("keydown", (event) => {
    const way = KEYS[event.key];
    if (!way || !fieldOf(event)) return;
    event.preventDefault();
    choose(figure, (to, from) => {
      const [right, down] = [to[0] - from[0], to[1] - from[1]];
      const ahead = right * way[0] + down * way[1];
      return ahead > 0 && ahead === Math.hypot(right, down) ? ahead : null;
    });
  });
  figure.addEventListener("refresh", () => show(figure));
}
