// A figure's state is one plain value, and each event is a pure function from it to the next.
// Nothing here knows the DOM: figure.js sends the events, and drawing.js follows the value.
import { END, advanced, paused, pressed } from "./film.js";
import {
  EVERYTHING,
  differences,
  isFixed,
  isOffered,
  opened,
  pick,
  setsOf,
  stageOf,
} from "./steps.js";

const MOST_PINS = 3;

// The reader's part of the state, which a reload keeps.
function fresh(setup, link) {
  const values = opened(setup, link);
  const own = setup.steps.find((step) => step.name === values.step).names;
  const { frame, answered, ...given } = { ...setup.start, ...link };
  return {
    values, // the settings, with `step` and `stage`, as a link spells them
    carried: pick(given, (name) => !own.includes(name) || isFixed(setup, name)), // what other steps start from
    answered: answered?.split(",") ?? [], // the answered steps that `stage` does not count
    base: null, // the step of the main path from which the reader went further
    left: {}, // for each step that the reader has left, the settings that it had
    told: stageOf(values), // how many answers have been seen to their end
    guesses: {}, // by step, { setting, guess, outcome, question, seed, key }, once the answer has been seen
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
export const stepOf = ({ setup, values }) =>
  setup.steps.find((step) => step.name === values.step) ?? setup.steps[0];
export const isAnswered = (state, step) =>
  step.stage <= stageOf(state.values) || state.answered.includes(step.name);
export const filmOf = (state) => (isCurrent(state) ? state.picture.film : null);

export function isAsking(state) {
  const { asks } = stepOf(state);
  return Boolean(asks) && !state.setup.hide.includes(asks) && !isAnswered(state, stepOf(state));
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

export const pathOf = (state) =>
  state.setup.steps.filter((step) => !step.further && isListed(state, step));

// The next step of the main path, or the one before. From further off, both are the way back to it.
export function neighbour(state, direction) {
  const [path, here] = [pathOf(state), stepOf(state)];
  if (!here.further) return path[path.indexOf(here) + direction];
  return (
    path.find((step) => step.name === state.base) ??
    path.find((step) => !isAnswered(state, step)) ??
    path[0]
  );
}

export function isReached(state, step) {
  const onwards = pathOf(state).slice(pathOf(state).indexOf(step));
  return (
    step.further ||
    step === stepOf(state) ||
    step.name in state.left ||
    onwards.some((each) => isAnswered(state, each))
  );
}

// The events.

// `stage` counts as many of these steps as it can, and the rest are named.
function withAnswered(state, steps) {
  let stage = 0;
  while (steps.some((step) => step.counted && step.stage === stage + 1)) stage++;
  const answered = steps.filter((step) => step.stage > stage).map((step) => step.name);
  return { ...state, answered, values: { ...state.values, stage: String(stage) } };
}

function reach(state, isAdded) {
  const { steps } = state.setup;
  const answered = steps.filter((step) => isAnswered(state, step) || isAdded(step));
  return answered.every((step) => isAnswered(state, step)) ? state : withAnswered(state, answered);
}

const before = (state) => state.setup.steps.slice(0, state.setup.steps.indexOf(stepOf(state)));
const isPassed = (state, step) =>
  !stepOf(state).further && !step.further && before(state).includes(step);

// With reduced motion, a film moves only when the strip's own button says so.
const play = (state, from = 0, until = END) => ({
  ...state,
  isCued: true,
  ...(state.setup.isCalm ? paused(until) : { frame: from, until }),
});
const cue = (state, plays) =>
  plays && !isAsking(state) ? play(state) : { ...state, ...paused(END) };

export function answer(state) {
  if (!isAsking(state)) return state;
  return play(reach(state, (step) => step === stepOf(state) || isPassed(state, step)));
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
  return plays ? play(after, Math.min(plays[0], frameOf(state)), plays[1]) : after; // none unseen is skipped
}

// A step comes back as the reader left it. The first time, it has the settings that it `sets`.
export function go(state, name) {
  const { setup, values, carried } = state;
  const step = setup.steps.find((each) => each.name === name);
  if (step === stepOf(state)) return state;
  const held = setup.steps.flatMap((each) => each.names);
  const heldIn = (some) => pick(some, (key) => held.includes(key));
  const first = { ...heldIn({ ...setup.defaults, ...carried }), ...setsOf(setup, step, carried) };
  const left = { ...state.left, [stepOf(state).name]: heldIn(values) };
  const keeps = step.keeps || (stepOf(state).keeps && !step.further);
  const update = { ...(!keeps && (left[name] ?? first)), step: name };
  const base = stepOf(state).further ? state.base : stepOf(state).name;
  const next = { ...state, left, base, pins: [], exploring: false };
  return change(next, update, { plays: !(name in left) });
}

export function onward(state) {
  const step = neighbour(state, 1);
  if (stepOf(state).further) return go(state, step.name);
  if (!step || isAsking(state)) return state;
  const next = go(state, step.name);
  return reach(next, (each) => isPassed(next, each) || (each === step && !isAsking(next)));
}

// For slides: the answer is put away again, and then the step before comes back.
export function backward(state) {
  if (stepOf(state).further) return onward(state);
  const unanswered = withAnswered(
    state,
    before(state).filter((step) => isAnswered(state, step)),
  );
  if (!isAsking(state) && isAsking(unanswered)) return { ...unanswered, ...paused(END) };
  const earlier = pathOf(state).filter((step) => isPassed(state, step));
  const step = earlier.findLast((each) => isReached(state, each)) ?? earlier[0];
  return step ? go(state, step.name) : state;
}

export const skipTo = (state, stage) => ({
  ...reach(state, (step) => step.stage <= stage || (step === stepOf(state) && !step.counted)),
  ...paused(END),
  told: Math.max(state.told, stage),
});

// What a link has fixed, by hiding its control, stays. The editor keeps any maze that was drawn.
export function startOver(state) {
  const fixed = pick(state.carried, (name) => isFixed(state.setup, name));
  const { values, ...rest } = fresh(state.setup, { ...fixed, stage: state.setup.usual.stage });
  return { ...change(state, values), ...rest };
}

// Back to the settings of the picture on screen, from those that have none yet.
export function takeBack(state) {
  const { values } = state.picture;
  return { ...change(go(state, values.step), values), ...paused(END) };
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

// A guess stands beside the first outcome that was seen at its seed, until it is changed.
function withGuesses(state, isTold) {
  const { setup, values, picture } = state;
  const isHeld = (name, { setting, guess }) =>
    guess === ((name !== values.step && state.left[name]?.[setting]) || values[setting]);
  const guesses = pick(state.guesses, isHeld);
  const { guess: setting, outcome, question } = picture ?? {};
  const [old, key] = [guesses[values.step], keyOf(setup, values)];
  const isNew = old?.seed !== values.seed || old.key === key; // the same key, in another language
  if (isTold && isNew && outcome != null && values[setting] !== setup.defaults[setting]) {
    const { seed } = values;
    guesses[values.step] = { setting, guess: values[setting], outcome, question, seed, key };
  }
  return { ...state, guesses };
}

// What holds after every event.
export function settled(state) {
  if (!isCurrent(state) || isAsking(state)) return withGuesses(state, false);
  const { film, finished } = state.picture;
  const isStill = film ? !film.autoplay && state.until === END && state.isCued : finished;
  const next = isStill ? { ...state, ...paused(END) } : state;
  const [step, isTold] = [stepOf(next), finished && phaseOf(next) === "told"];
  const isOver = isTold && !neighbour(next, 1) && isAnswered(next, step);
  const told = isOver ? EVERYTHING : Math.min(stageOf(next.values), step.stage - (isTold ? 0 : 1));
  return { ...withGuesses(next, isTold), told: Math.max(next.told, told) };
}
