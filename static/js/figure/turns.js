// The events that come of talking to Python, whose messages app/ui/messages.py declares.
// One turn is under way at a time and the next carries the newest values, so a drag ends on its last.
import { change, isCurrent } from "./state.js";
import { differences } from "./steps.js";

const isDone = (state) => isCurrent(state) && state.picture.finished;

// Work that was stopped counts, since it can be continued.
export function isWorking(state) {
  // A turn's picture arrives just before its state, and then knows better.
  return (
    !isDone(state) &&
    Boolean(state.stopped || state.python?.working || (state.turn && isCurrent(state)))
  );
}

export const connected = (state, python) => ({ ...state, python, turn: null });
export const disconnected = (state) => ({ ...state, python: null, turn: null });
export const failed = (state, failure) => ({ ...state, failure });
export const stopOrContinue = (state) => ({ ...state, stopped: !state.stopped });

// Python computes only for a figure that `isWatched`, but hears of every edit.
export function takeTurn(state, isWatched) {
  const { python, values } = state;
  if (!python || state.turn || python.error) return state;
  const edits = differences(values, python.values);
  const work = (!isDone(state) || python.working) && !state.stopped;
  if (!Object.keys(edits).length && !(work && isWatched)) return state;
  return { ...state, turn: { values, message: { number: python.turn + 1, edits, work } } };
}

export function answered(state, python) {
  const { turn, values } = state;
  if (python.turn !== turn?.message.number) {
    // A program has set a parameter.
    const update = differences(python.values, state.python.values);
    return { ...change(state, update), python, ...("stage" in update && { answered: [] }) };
  }
  // Python's spelling of the values replaces ours, unless the reader has since moved on.
  const isTaken = !python.error && !Object.keys(differences(values, turn.values)).length;
  return { ...state, python, turn: null, values: isTaken ? python.values : values };
}

// During a drag, pictures of the values that it passed are shown too, but never over the right one.
export function pictured(state, picture) {
  const isPassed =
    state.turn && !isCurrent(state) && picture.values.step === state.values.step && !picture.film;
  return withBest(isPassed ? { ...state, picture } : state, [picture]);
}

// Takes up the first of the pictures at hand that is of these settings.
export function withBest(state, pictures) {
  const picture =
    !isDone(state) &&
    pictures.find((each) => each?.values && isCurrent({ ...state, picture: each }));
  const next = picture ? { ...state, picture } : state;
  return next.stopped && isDone(next) ? { ...next, stopped: false } : next;
}
