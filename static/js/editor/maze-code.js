// The maze code of sim/formats/code.py, for the editor: { rows, cols, start, goal, walls }.
export function isMazeCode(code) {
  const [, rows, cols, walls] = /^1\.(\d+)\.(\d+)\.\d+\.\d+\.([\w-]+)$/.exec(code) ?? [];
  return walls?.length === Math.ceil((Math.ceil((rows * cols) / 8) * 4) / 3);
}

export function decodeMaze(code) {
  const [, rows, cols, start, goal] = code.split(".").map(Number);
  const bytes = atob(code.split(".")[5].replaceAll("-", "+").replaceAll("_", "/"));
  const bit = (_, tile) => (bytes.charCodeAt(tile >> 3) >> (7 - (tile % 8))) & 1;
  return { rows, cols, start, goal, walls: Array.from({ length: rows * cols }, bit) };
}

export function encodeMaze({ rows, cols, start, goal, walls }) {
  const bytes = new Uint8Array(Math.ceil(walls.length / 8));
  walls.forEach((wall, tile) => (bytes[tile >> 3] |= wall << (7 - (tile % 8))));
  const packed = btoa(String.fromCharCode(...bytes))
    .replaceAll("+", "-")
    .replaceAll("/", "_");
  return [1, rows, cols, start, goal, packed.replaceAll("=", "")].join(".");
}

export function mazeText({ cols, start, goal, walls }) {
  const symbol = (wall, tile) => (tile === start ? "S" : tile === goal ? "G" : ".#"[wall]);
  return walls
    .map((wall, tile) => symbol(wall, tile) + (tile % cols === cols - 1 ? "\n" : ""))
    .join("");
}

// Keeps the top left corner. New tiles are floor, and an end that falls outside moves in.
export function resized(maze, rows, cols) {
  const walls = Array.from({ length: rows * cols }, (_, tile) => {
    const [row, col] = [Math.floor(tile / cols), tile % cols];
    return row < maze.rows && col < maze.cols ? maze.walls[row * maze.cols + col] : 0;
  });
  const moved = (tile) =>
    Math.min(Math.floor(tile / maze.cols), rows - 1) * cols + Math.min(tile % maze.cols, cols - 1);
  const start = moved(maze.start);
  const goal =
    moved(maze.goal) === start ? (start + walls.length - 1) % walls.length : moved(maze.goal);
  walls[start] = walls[goal] = 0;
  return { rows, cols, start, goal, walls };
}

// `maze` was `uncut` resized, and may have been drawn on since. This has both, and room for both.
export function withCutPart(maze, uncut) {
  const before = resized(uncut, maze.rows, maze.cols);
  const whole = resized(uncut, Math.max(maze.rows, uncut.rows), Math.max(maze.cols, uncut.cols));
  const place = (tile) => Math.floor(tile / maze.cols) * whole.cols + (tile % maze.cols);
  maze.walls.forEach(
    (wall, tile) => wall !== before.walls[tile] && (whole.walls[place(tile)] = wall),
  );
  const ends = ["start", "goal"];
  for (const end of ends) if (maze[end] !== before[end]) whole[end] = place(maze[end]);
  if (whole.start === whole.goal) for (const end of ends) whole[end] = place(maze[end]);
  for (const end of ends) whole.walls[whole[end]] = 0;
  return whole;
}
