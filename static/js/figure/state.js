// A figure's state is one plain value, and each event is a pure function from it to the next.
// Nothing here knows the DOM: figure.js sends the events, and drawing.js follows the value.
import { END, advanced, paused, pressed } from "./film.js";
import {
  EVERYTHING,
  differences,
  isFixed,
  isOffered,
  namesIn,
  opened,
  pick,
  setsOf,
  stageOf,
} from "./steps.js";

const MOST_PINS = 3;

// The reader's part of the state, which a reload keeps.
function fresh(setup, link) {
  const values = opened(setup, link);
  const own = namesIn(setup.steps.find((step) => step.name === values.step));
  const { frame, ...given } = { ...setup.start, ...link };
  return {
    values, // the settings, with `step` and `stage`, as a link spells them
    carried: pick(given, (name) => !own.includes(name) || isFixed(setup, name)), // what other steps start from
    left: {}, // for each step that the reader has left, the settings that it had
    told: stageOf(values), // how many answers have been seen to their end
    guessed: null, // { guess, outcome }, once there are both
    notes: {}, // what a widget keeps, such as the doors that were tried
    pins: [], // the settings of curves to compare with
    exploring: false,
    ...paused(frame === undefined ? END : Number(frame)),
    speed: 1,
  };
}

export function ofReader(state) {
  const own = fresh(state.setup, {});
  return pick(state, (name) => name in own);
}

export function begin(setup, link, kept) {
  return settled({
    ...fresh(setup, link),
    // A film that was under way is not played again.
    ...(kept && { ...kept, ...paused(kept.until ?? kept.frame) }),
    setup,
    isCued: false, // whether the film was started for the reader, not by them
    picture: setup.picture, // the one on screen, which may be of other settings
    python: null, // its last `State`; this, `turn` and `stopped` belong to turns.js
    turn: null,
    stopped: false,
    failure: null, // why there is no Python
  });
}

// What follows from the state.

export function keyOf({ defaults, undrawn }, values) {
  const changed = Object.keys(defaults).filter(
    (name) => !undrawn.includes(name) && values[name] !== defaults[name],
  );
  return changed
    .sort()
    .map((name) => `${name}=${values[name]}`)
    .join("&");
}

export const isCurrent = ({ setup, picture, values }) =>
  Boolean(picture) && keyOf(setup, picture.values) === keyOf(setup, values);
export const indexOf = ({ setup, values }) =>
  Math.max(
    0,
    setup.steps.findIndex((step) => step.name === values.step),
  );
export const stepOf = (state) => state.setup.steps[indexOf(state)];
export const filmOf = (state) => (isCurrent(state) ? state.picture.film : null);

export function isAsking(state) {
  const { asks } = stepOf(state);
  return (
    Boolean(asks) && !state.setup.hide.includes(asks) && stageOf(state.values) <= indexOf(state)
  );
}

export function lastFrame(state) {
  const film = filmOf(state);
  return (isAsking(state) ? film?.asking : film?.length) ?? 0;
}

// A step that is asking stands at its first frame until the reader plays it.
export const frameOf = (state) =>
  isAsking(state) && state.frame === END ? 0 : Math.min(state.frame, lastFrame(state));
export const isPlaying = (state) => state.until !== null && Boolean(filmOf(state));

// "asking", then "playing" until the film has shown how it ends, then "told".
export function phaseOf(state) {
  if (isAsking(state)) return "asking";
  return (isCurrent(state) ? frameOf(state) < lastFrame(state) : state.frame !== END)
    ? "playing"
    : "told";
}

export function sentenceOf(state) {
  const { invitation, answer, film } = state.picture;
  const early = film?.early.find(([last]) => Math.floor(frameOf(state)) <= last)?.[1];
  if (isAsking(state)) return (frameOf(state) && early) || invitation;
  return early ?? answer;
}

// A step whose control is hidden is left out, unless the link opened there.
export const isListed = (state, step) =>
  isOffered(state.setup, step) || step === stepOf(state) || step.name in state.left;

export function neighbour(state, direction) {
  const { steps } = state.setup;
  const others =
    direction > 0 ? steps.slice(indexOf(state) + 1) : steps.slice(0, indexOf(state)).reverse();
  return others.find((step) => isListed(state, step));
}

export function isReached(state, step) {
  const ahead = state.setup.steps.indexOf(step) - stageOf(state.values);
  return step === stepOf(state) || step.name in state.left || ahead < 0;
}

// The events.

const withStage = (state, stage) => ({
  ...state,
  values: { ...state.values, stage: String(stage) },
});
const reach = (state, stage) => (stage > stageOf(state.values) ? withStage(state, stage) : state);

// With reduced motion, a film moves only when the strip's own button says so.
const play = (state, from = 0, until = END) => ({
  ...state,
  isCued: true,
  ...(state.setup.isCalm ? paused(until) : { frame: from, until }),
});
const cue = (state, plays) =>
  plays && !isAsking(state) ? play(state) : { ...state, ...paused(END) };

export function answer(state) {
  return isAsking(state) ? play(reach(state, indexOf(state) + 1)) : state;
}

export function change(state, update, { plays = true } = {}) {
  const next = {
    ...state,
    values: { ...state.values, ...update },
    python: state.python && { ...state.python, error: null },
  };
  if (keyOf(state.setup, next.values) === keyOf(state.setup, state.values)) return next;
  return cue({ ...next, stopped: false }, plays);
}

// The reader has used a control. app/ui/controls.py says what it `does`.
export function use(state, control, { sets, next, counted, plays, goes } = {}) {
  if (goes) return go(state, goes);
  // A run is counted only once the reader has seen how it ends.
  if (counted && !isCurrent(state)) return state;
  if (counted && phaseOf(state) === "playing") return { ...state, ...paused(END) };
  const update = { ...sets };
  if (next) {
    const [name, first, last] = next;
    const value = Number(state.values[name]);
    update[name] = String(value >= first && value < last ? value + 1 : first);
  }
  let after = change(state, update);
  if (control === stepOf(state).asks) after = answer(after);
  return plays ? play(after, ...plays) : after;
}

// A step comes back as the reader left it. The first time, it has the settings that it `sets`.
export function go(state, name) {
  const { setup, values, carried } = state;
  const step = setup.steps.find((each) => each.name === name);
  if (step === stepOf(state)) return state;
  const held = setup.steps.flatMap(namesIn);
  const heldIn = (some) => pick(some, (key) => held.includes(key));
  const first = { ...heldIn({ ...setup.defaults, ...carried }), ...setsOf(setup, step, carried) };
  const left = { ...state.left, [stepOf(state).name]: heldIn(values) };
  const update = { ...(left[name] ?? first), step: name };
  return change({ ...state, left, pins: [], exploring: false }, update, { plays: !(name in left) });
}

export function onward(state) {
  const step = neighbour(state, 1);
  if (!step || isAsking(state)) return state;
  const next = go(state, step.name);
  return reach(next, indexOf(next) + (isAsking(next) ? 0 : 1));
}

// For slides: the answer is put away again, and then the step before comes back.
export function backward(state) {
  const unanswered = withStage(state, indexOf(state));
  if (!isAsking(state) && isAsking(unanswered)) return { ...unanswered, ...paused(END) };
  const earlier = state.setup.steps
    .slice(0, indexOf(state))
    .filter((step) => isListed(state, step));
  const step = earlier.findLast((each) => isReached(state, each)) ?? earlier[0];
  return step ? go(state, step.name) : state;
}

export const skipTo = (state, stage) => ({
  ...reach(state, stage),
  ...paused(END),
  told: Math.max(state.told, stage),
});

// What a link has fixed, by hiding its control, stays. The editor keeps any maze that was drawn.
export function startOver(state) {
  const fixed = pick(state.carried, (name) => isFixed(state.setup, name));
  const { values, ...rest } = fresh(state.setup, { ...fixed, stage: state.setup.usual.stage });
  return { ...change(state, values), ...rest };
}

export function reseed(state, seed) {
  const setup = { ...state.setup, usual: { ...state.setup.usual, seed } };
  return change({ ...state, setup }, { seed }, { plays: false });
}

export function strip(state, act, value) {
  if (!lastFrame(state)) return state;
  const next = {
    ...state,
    isCued: false,
    ...pressed({ ...state, frame: frameOf(state) }, lastFrame(state), act, value),
  };
  if (!isAsking(state) || act === "speed") return next;
  return {
    ...next,
    frame: Math.min(next.frame, lastFrame(state)),
    until: next.until && lastFrame(state),
  };
}

export const tick = (state, seconds) =>
  isPlaying(state) ? { ...state, ...advanced(state, filmOf(state), seconds) } : state;
export const note = (state, name, value) => ({
  ...state,
  notes: { ...state.notes, [name]: value },
});
export const explore = (state, exploring) => ({ ...state, exploring });
export const unpin = (state) => ({ ...state, pins: [] });

export function pin(state) {
  const values = pick(state.values, (name) => !state.setup.undrawn.includes(name));
  const others = state.pins.filter((old) => Object.keys(differences(old, values)).length);
  return { ...state, pins: [...others, values].slice(-MOST_PINS) };
}

// What holds after every event.
export function settled(state) {
  if (!isCurrent(state) || isAsking(state)) return state;
  const { film, finished, outcome } = state.picture;
  const isStill = film ? !film.autoplay && state.until === END && state.isCued : finished;
  const next = isStill ? { ...state, ...paused(END) } : state;
  const stage = stageOf(next.values);
  if (!finished || phaseOf(next) !== "told")
    return { ...next, told: Math.max(next.told, Math.min(stage, indexOf(next))) };
  const { guess = "-1" } = next.values;
  const guessed =
    next.guessed ??
    (outcome && guess !== "-1" ? { guess, outcome, question: next.picture.question } : null);
  const isLast = !neighbour(next, 1) && stage > indexOf(next);
  return {
    ...next,
    guessed,
    told: Math.max(next.told, isLast ? EVERYTHING : Math.min(stage, indexOf(next) + 1)),
  };
}
