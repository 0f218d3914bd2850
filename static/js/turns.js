// The events that come of talking to Python, whose messages app/ui/messages.py declares.
// One turn is under way at a time and the next carries the newest values, so a drag ends on its last.
import { change, isCurrent, keyOf } from "./state.js";
import { differences, pick } from "./steps.js";

export const editsOf = ({ values, python }) => differences(values, python.values);

export function isWorking(state) {
  const { python, turn, picture } = state;
  // A turn's picture arrives just before its state, and then knows better.
  return isCurrent(state) ? !picture.finished && Boolean(python?.working || turn) : Boolean(python?.working);
}

export const connected = (state, python) => ({ ...state, python, turn: null });
export const disconnected = (state) => ({ ...state, python: null, turn: null });
export const failed = (state, failure) => ({ ...state, failure });
export const stopOrContinue = (state) => ({ ...state, stopped: !state.stopped });

// Python computes only for a figure that `isWatched`, but hears of every edit.
export function takeTurn(state, isWatched) {
  const { python, picture, values } = state;
  if (!python || state.turn || python.error) return state;
  const edits = editsOf(state);
  const work = (!(isCurrent(state) && picture.finished) || python.working) && !state.stopped;
  if (!Object.keys(edits).length && !(work && isWatched)) return state;
  return { ...state, turn: { values, message: { number: python.turn + 1, edits, work } } };
}

export function answered(state, python) {
  const { turn, values } = state;
  if (python.turn !== turn?.message.number) {
    // A program has set a parameter.
    return { ...change(state, differences(python.values, state.python.values)), python };
  }
  // Python's spelling of each value replaces ours, unless the reader has since moved on.
  const spelt = python.error ? {} : pick(python.values, (name) => values[name] === turn.values[name]);
  return { ...state, python, turn: null, values: { ...values, ...spelt } };
}

// During a drag, pictures of the values that it passed are shown too, but never over the right one.
export function pictured(state, picture) {
  const { setup, values } = state;
  const isRight = keyOf(setup, picture.values) === keyOf(setup, values);
  const isPassed = state.turn && picture.values.step === values.step && !picture.film;
  const isBetter = isCurrent(state) ? isRight && !state.picture.finished : isRight || isPassed;
  return isBetter ? { ...state, picture } : state;
}
