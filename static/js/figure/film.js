// Where a film stands: { frame, until, speed }. It is playing while it has a frame to go `until`.
export const END = Infinity; // the end of whichever film comes
export const paused = (frame) => ({ frame, until: null });

const LONGEST_SECONDS = 30; // a longer film plays faster

// What the strip's controls do to a film whose last frame is `last`.
export function pressed({ frame, until }, last, act, value) {
  if (act === "speed") return { speed: value };
  if (act === "seek") return paused(value < last ? value : END);
  if (act === "step") return paused(frame >= last ? 0 : Math.floor(frame) + 1);
  if (until !== null) return paused(Math.floor(frame));
  return { frame: frame >= last ? 0 : frame, until: END };
}

export function advanced({ frame, until, speed }, { length, rate }, seconds) {
  const next = frame + Math.max(rate, length / LONGEST_SECONDS) * speed * seconds;
  if (next < Math.min(until, length)) return { frame: next, until };
  return paused(until < length ? until : END);
}
