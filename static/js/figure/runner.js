// Moves a runner along its route, and gives it the face that the moment calls for.
// sim/pictures/board.py draws it: a trail, then a body whose faces are named by `data-face`.
export const routeOf = (node) =>
  node.dataset.route.split(" ").map((place) => place.split(",").map(Number));

const GLANCE = 0.07; // how far its pupils move, in tiles

export function drawRunner(node, route, frame) {
  const since = frame - Number(node.dataset.begin);
  const along = Math.max(0, Math.min(since, route.length - 1));
  const passed = Math.floor(along);
  const [from, to] = [route[passed], route[passed + 1] ?? route[passed]];
  const here = from.map((value, axis) => value + (to[axis] - value) * (along - passed));
  node.firstChild.setAttribute("points", [...route.slice(0, passed + 1), here].join(" "));
  node.lastChild.setAttribute("transform", `translate(${here})`);

  const heading = to.map((value, axis) => Math.sign(value - from[axis]));
  const isStill = !heading[0] && !heading[1];
  const isOver = since >= Math.max(route.length - 1, 1);
  const mood = isOver ? node.dataset.ends : since > 0 && isStill ? "wince" : "look";
  for (const face of node.querySelectorAll("[data-face]"))
    face.setAttribute("display", face.dataset.face === mood ? "inline" : "none");
  node
    .querySelector("[data-face=look]")
    ?.lastChild.setAttribute("transform", `translate(${heading.map((way) => way * GLANCE)})`);
  node.dataset.mood = mood;
}
