// Plays a film outside any figure, as the workbench's replay is.
import { END, advanced, paused, pressed } from "./film.js";
import { Player, listenToStrip } from "./player.js";

// Returns a function to call whenever `root` holds another film, or none.
export function lonePlayer(root, rate) {
  const player = new Player(root);
  let head = { ...paused(END), speed: 1 };
  let length = 0;
  let request = null;

  function move(update) {
    head = { ...head, ...update };
    if (!length) return;
    player.show({
      frame: Math.min(head.frame, length),
      length,
      isPlaying: head.until !== null,
      speed: head.speed,
    });
    if (head.until === null || request) return;
    const started = performance.now();
    request = requestAnimationFrame(() => {
      request = null;
      if (head.until !== null)
        move(advanced(head, { length, rate }, Math.min(performance.now() - started, 100) / 1000));
    });
  }

  listenToStrip(root, (act, value) => move(pressed(head, length, act, value)));
  return (plays) => {
    player.load();
    length = Math.max(0, ...player.runners.map(([, route]) => route.length - 1));
    move(
      plays && !matchMedia("(prefers-reduced-motion: reduce)").matches
        ? { frame: 0, until: END }
        : paused(END),
    );
  };
}
