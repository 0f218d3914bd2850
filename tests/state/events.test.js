// What the reader's presses do to the steps, the film and what has been given away.
import {
  backward,
  begin,
  frameOf,
  go,
  isAnswered,
  isAsking,
  isPlaying,
  lastFrame,
  note,
  ofReader,
  onward,
  pathOf,
  phaseOf,
  reseed,
  pin,
  sentenceOf,
  startOver,
  stepOf,
  strip,
  tick,
  use,
} from "../../static/js/figure/state.js";
import { FILM, Shown, anyMove, assert, forEachSeed, named, setupOf, test } from "./reader.js";

const NEW_MAZE = ["draw", { next: ["draw", 1, 9999], counted: true }];
const seen = (state) => [phaseOf(state), frameOf(state), sentenceOf(state)];

test("a step asks, plays and tells, and only then lets the prose speak", () => {
  const shown = new Shown("maze-swap");
  assert.deepEqual(seen(shown.send(tick, 5)), ["asking", 0, "Press."]);
  assert.equal(shown.send(onward).values.step, "swap");
  assert.deepEqual(seen(shown.send(use, "start")), ["playing", 0, "Under way."]);
  assert.deepEqual(
    [...seen(shown.send(tick, 9)), shown.state.told],
    ["playing", 9, "Under way.", 0],
  );
  assert.deepEqual([...seen(shown.send(tick, 9)), shown.state.told], ["told", 10, "Done.", 1]);
});

test("an answer that was left while it played is not told by looking at an earlier one", () => {
  const shown = new Shown("maze-swap", { step: "hundred", stage: "1" });
  shown.send(use, "batch");
  assert.equal(shown.send(go, "swap").told, 1);
  assert.equal(shown.send(go, "hundred").told, 7); // the main path ends here
});

test("a new setting does not answer the question", () => {
  const shown = new Shown("home-field");
  assert.deepEqual(seen(shown.send(use, "draw", { next: ["draw", 1, 9] })), [
    "asking",
    0,
    "Press.",
  ]);
  assert.ok(!isPlaying(shown.state));
});

test("while it asks, the strip goes as far as the training and no further", () => {
  const shown = new Shown("home-field", {}, { picture: { film: { ...FILM, asking: 4 } } });
  assert.equal(frameOf(shown.send(strip, "speed", 2)), 0);
  shown.send(strip, "play");
  assert.equal(frameOf(shown.send(tick, 1)), 2);
  assert.deepEqual(seen(shown.send(tick, 99)), ["asking", 4, "Under way."]);
  assert.equal(frameOf(shown.send(strip, "seek", 10)), 4);
  assert.deepEqual(seen(shown.send(use, "run", { plays: [4, 10] })), ["playing", 4, "Under way."]);
});

test("each counted film plays, though it equals the last, and is seen to its end", () => {
  const shown = new Shown("maze-swap", { draw: "3" });
  const press = () => [shown.send(use, ...NEW_MAZE).values.draw, frameOf(shown.state)];
  assert.deepEqual(
    [press(), press(), press()],
    [
      ["4", 0],
      ["4", 10],
      ["5", 0],
    ],
  );
  const unseen = begin(setupOf(named("maze-swap")), { draw: "3" });
  assert.equal(use(unseen, ...NEW_MAZE).values.draw, "3");
});

test("a step comes back as it was left, and other settings are carried along", () => {
  const shown = new Shown("maze-swap", { draw: "3" });
  assert.equal(shown.send(onward).values.draw, "1");
  shown.send(use, "seed", { sets: { seed: "5" } });
  const { draw, batch, seed } = shown.send(go, "swap").values;
  assert.deepEqual([draw, batch, seed, phaseOf(shown.state)], ["3", "0", "5", "told"]);
});

test("going back from the editor answers nothing on the way", () => {
  const shown = new Shown("maze-swap");
  shown.send(use, "editor", { goes: "editor" });
  assert.deepEqual([shown.send(backward).values.step, phaseOf(shown.state)], ["swap", "asking"]);
});

test("with reduced motion only the strip plays a film", () => {
  const shown = new Shown("maze-swap", {}, { isCalm: true });
  assert.deepEqual(seen(shown.send(use, "start")), ["told", 10, "Done."]);
  assert.ok(isPlaying(shown.send(strip, "play")));
});

test("a guess is kept beside the first outcome of its seed, and never outlives a change", () => {
  const shown = new Shown(
    "maze-swap",
    { guess: "40", stage: "0" },
    { picture: { outcome: "7", question: "How many?" } },
  );
  const after = (...move) => {
    const { guess, outcome } = shown.send(...move).guesses.swap ?? {};
    return guess && [guess, outcome];
  };
  assert.equal(after(use, "start"), undefined);
  assert.deepEqual(after(tick, 99), ["40", "7"]);
  shown.picture.outcome = "8";
  shown.send(use, ...NEW_MAZE);
  assert.deepEqual(after(tick, 99), ["40", "7"]);
  assert.deepEqual(after(reseed, "2"), ["40", "8"]);
  shown.send(backward);
  assert.equal(after(use, "guess", { sets: { guess: "9" } }), undefined);
  shown.send(use, "start");
  assert.deepEqual(after(tick, 99), ["9", "8"]);
});

test("the last three pins are kept through changes of setting, each once", () => {
  const shown = new Shown("maze-swap");
  for (const draw of ["2", "3", "4", "5", "4"]) {
    shown.send(use, "draw", { sets: { draw } });
    shown.send(pin);
  }
  assert.deepEqual(
    shown.state.pins.map(({ draw }) => draw),
    ["3", "5", "4"],
  );
});

test("Start over keeps only what the link has fixed", () => {
  const shown = new Shown("maze-swap", { draw: "3", guess: "40" }, { hide: ["draw"] });
  shown.send(note, "tried", [1]);
  shown.send(onward);
  const { values, notes, told } = shown.send(startOver);
  assert.deepEqual(
    [values.step, values.draw, values.guess, values.stage, notes, told],
    ["swap", "3", "-1", "0", {}, 0],
  );
});

function frozen(value) {
  if (value && typeof value === "object" && !Object.isFrozen(value))
    Object.values(Object.freeze(value)).forEach(frozen);
  return value;
}

forEachSeed(
  "in any order, nothing is given away unasked, and a reload shows the same",
  12,
  (figure, random, log) => {
    const picture = {
      film: random.oneOf([null, FILM, { ...FILM, asking: 4 }, { ...FILM, autoplay: false }]),
    };
    const options = { picture, isCalm: !random.below(5) };
    log(options);
    const shown = new Shown(figure.name, {}, options);
    for (let count = 0; count < 40; count++) {
      const before = frozen(shown.state);
      const [event, ...details] = anyMove(figure, before, random);
      log(event, ...details);
      const state = shown.send(event, ...details);
      assert.ok(frameOf(state) >= 0 && frameOf(state) <= lastFrame(state));
      const passed = pathOf(state).slice(0, Math.max(0, pathOf(state).indexOf(stepOf(state))));
      assert.ok(
        passed.every((step) => isAnswered(state, step)) ||
          state.values.step in state.left ||
          stepOf(state) === stepOf(before),
        "a step was passed over",
      );
      if (isAsking(state)) assert.notEqual(sentenceOf(state), "Done.");
      if (isAsking(before) && !isAsking(state) && stepOf(state) === stepOf(before))
        assert.deepEqual([event, details[0]], [use, stepOf(before).asks]);
      if (isPlaying(state) && !isPlaying(before))
        assert.ok([use, go, onward, backward, strip].includes(event));
      if (state.told > Math.max(before.told, stepOf(state).stage - 1))
        assert.equal(phaseOf(state), "told");
      if (event === startOver)
        assert.deepEqual(
          { ...ofReader(state), carried: {} },
          ofReader(new Shown(figure.name, {}, options).state),
        );
      const reloaded = new Shown(
        figure.name,
        {},
        { ...options, kept: structuredClone(ofReader(state)) },
      ).state;
      assert.ok(!isPlaying(reloaded));
      if (!isPlaying(state))
        assert.deepEqual([seen(reloaded), ofReader(reloaded)], [seen(state), ofReader(state)]);
    }
  },
);
