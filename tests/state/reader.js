// What the tests share: figures to open, pictures to hand them, and a reader who presses at random.
import {
  backward,
  begin,
  explore,
  go,
  isListed,
  isReached,
  note,
  onward,
  pin,
  settled,
  startOver,
  stepOf,
  strip,
  tick,
  use,
} from "../../static/js/figure/state.js";
import { pick } from "../../static/js/figure/steps.js";
import { pictured } from "../../static/js/figure/turns.js";

export const test = require("node:test");
export const assert = require("node:assert/strict");

export const named = (name) => FIGURES.find((figure) => figure.name === name);

// As figure.js completes it.
export function setupOf({ setup }, { start = {}, hide = [], isCalm = false } = {}) {
  return { ...setup, start, hide, isCalm, usual: { ...setup.defaults, ...start } };
}

// Ten frames at one a second.
export const FILM = { length: 10, rate: 1, early: [[9, "Under way."]], autoplay: true, asking: 0 };
export const drawn = (setup, values) => pick(values, (name) => !setup.undrawn.includes(name));

export function pictureOf({ setup, values }, own = {}) {
  return {
    values: drawn(setup, values),
    finished: true,
    film: FILM,
    invitation: "Press.",
    answer: "Done.",
    guess: "guess",
    outcome: null,
    ...own,
  };
}

// A figure whose pictures are all at hand.
export class Shown {
  constructor(name, link = {}, { picture, kept, ...options } = {}) {
    this.picture = picture;
    this.state = begin(setupOf(named(name), options), link, kept);
    this.send((state) => state);
  }

  send(event, ...details) {
    const state = event(this.state, ...details);
    return (this.state = settled(pictured(state, pictureOf(state, this.picture))));
  }
}

export function chance(seed) {
  let state = seed * 7919 + 1;
  const below = (count) =>
    Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * count);
  return {
    below,
    oneOf: (some) => some[below(some.length)],
    someOf: (some) => some.filter(() => !below(4)),
  };
}

export function anySetting({ settings, setup }, { oneOf }) {
  const name = oneOf(Object.keys(settings));
  return [name, oneOf([...settings[name], setup.defaults[name]])];
}

export function anyMove(figure, state, random) {
  const { oneOf, below } = random;
  const [name, value] = anySetting(figure, random);
  const reached = state.setup.steps.filter(
    (step) => isReached(state, step) && isListed(state, step),
  );
  const ask = [use, stepOf(state).asks || "none"];
  const moves = [
    ask,
    ask,
    [onward],
    [onward],
    [backward],
    [go, oneOf(reached).name],
    [use, name, { sets: { [name]: value } }],
    [use, name, { sets: { [name]: value } }],
    [strip, oneOf(["play", "step", "seek", "speed"]), 1 + below(12)],
    [tick, below(15)],
    [pin],
    [explore, true],
    [note, "tried", below(9)],
  ];
  return below(30) ? oneOf(moves) : [startOver];
}

// Runs `check(figure, random, log)` for each figure and seed. A failure names them, and what was logged.
export function forEachSeed(title, seeds, check) {
  test(title, () => {
    for (const figure of FIGURES) {
      for (let seed = 0; seed < seeds; seed++) {
        const log = [];
        try {
          check(figure, chance(seed), (...things) => log.push(things));
        } catch (cause) {
          const lines = log.map((things) =>
            things.map((thing) => thing?.name ?? JSON.stringify(thing)).join(" "),
          );
          throw new Error([`${figure.name}, seed ${seed}:`, ...lines, cause.message].join("\n"), {
            cause,
          });
        }
      }
    }
  });
}
