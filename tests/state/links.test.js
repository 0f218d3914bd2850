// Which step a link or a lesson opens, and the link that is written for a state.
import {
  backward,
  begin,
  go,
  indexOf,
  isAsking,
  isReached,
  neighbour,
  onward,
  startOver,
  stepOf,
  use,
} from "../../static/js/figure/state.js";
import { holder, linkTo, opened } from "../../static/js/figure/steps.js";
import {
  Shown,
  anyMove,
  anySetting,
  assert,
  drawn,
  forEachSeed,
  named,
  setupOf,
  test,
} from "./reader.js";

const MAZE = named("maze-swap").settings.maze[0];

test("hand-checked links of maze swap", () => {
  for (const [link, step, asking, hide] of [
    [{}, "swap", true],
    [{ draw: "3" }, "swap", false],
    [{ guess: "40", stage: "0" }, "swap", true],
    [{ batch: "2" }, "hundred", false],
    [{ batch: "2", stage: "1" }, "hundred", false],
    [{ batch: "2", walls: "one-wall" }, "wall", false],
    [{ step: "hundred", stage: "1" }, "hundred", true],
    [{ maze: MAZE }, "editor", false],
    [{ maze: MAZE, stage: "0" }, "swap", true],
    [{ frame: "2" }, "swap", false],
    [{ stage: "0" }, "swap", false, ["start"]],
  ]) {
    const { state } = new Shown("maze-swap", link, { hide });
    assert.deepEqual([link, state.values.step, isAsking(state)], [link, step, asking]);
  }
});

test("a link says no more than it must", () => {
  const shown = new Shown("maze-swap");
  const after = (...move) => linkTo(shown.state.setup, shown.send(...move).values);
  assert.deepEqual(
    after((state) => state),
    {},
  );
  assert.deepEqual(after(use, "start"), { stage: "1" });
  assert.deepEqual(after(onward), { step: "hundred", stage: "1" });
  assert.deepEqual(after(use, "batch"), { batch: "1", stage: "2" });
  assert.deepEqual(after(startOver), {});
});

test("a seed alone, which a page reads as its own, does not stand for the stage", () => {
  const { state } = new Shown("maze-swap", { seed: "2", stage: "7" });
  assert.deepEqual(linkTo(state.setup, state.values), { seed: "2", stage: "7" });
});

for (const figure of FIGURES) {
  test(`${figure.name}: a setting has the step that Python gives it`, () => {
    for (const [changed, step] of figure.holders)
      assert.deepEqual(
        [changed, holder(figure.setup.steps, changed)?.name ?? null],
        [changed, step],
      );
  });

  test(`${figure.name}: a released link opens the step that holds its settings, with nothing locked`, () => {
    for (const [{ stage, ...settings }, step] of figure.links) {
      const state = begin(setupOf(figure), stage ? { ...settings, stage } : settings);
      const { steps } = state.setup;
      const said = JSON.stringify({ ...settings, stage });
      assert.deepEqual({ ...state.values, ...settings }, state.values, said);
      assert.equal(isAsking(state), stage === "0", said);
      // A stage may lead on to the last step that it answers.
      if (
        state.values.step !== steps[stage - 1]?.name ||
        stage <= steps.findIndex(({ name }) => name === step)
      )
        assert.equal(state.values.step, step, said);
      for (const each of steps.slice(0, stage)) assert.ok(isReached(state, each), said);
    }
  });

  test(`${figure.name}: a lesson's reader meets the very pictures that were built for it`, () => {
    for (const [start, built] of figure.lessons) {
      const setup = setupOf(figure, { start });
      const met = setup.steps.map(({ name }) => drawn(setup, go(begin(setup, {}), name).values));
      assert.deepEqual([start, met], [start, built]);
    }
  });
}

forEachSeed("no link opens on a dead end, whatever it hides", 120, (figure, random, log) => {
  const { steps, controls } = figure.setup;
  const hide = [
    ...random.someOf(controls),
    ...random.someOf(steps.map((step) => step.asks).filter(Boolean)),
  ];
  const said = [
    ["stage", String(random.below(8))],
    ["stage", "0"],
    ["step", random.oneOf(steps).name],
    anySetting(figure, random),
  ];
  const link = Object.fromEntries(said.filter(() => random.below(2)));
  log(link, hide);
  const shown = new Shown(figure.name, link, { hide });
  for (const again of [false, true]) {
    if (again) shown.send(startOver);
    for (;;) {
      const { asks } = stepOf(shown.state);
      if (isAsking(shown.state))
        assert.ok(!hide.includes(asks) && !isAsking(shown.send(use, asks)));
      if (!neighbour(shown.state, 1)) break;
      assert.ok(indexOf(shown.state) < indexOf(shown.send(onward)));
    }
    assert.ok(steps.slice(indexOf(shown.state) + 1).every((step) => hide.includes(step.control)));
    while (indexOf(shown.state) > 0 && neighbour(shown.state, -1))
      assert.notDeepEqual(shown.state.values, shown.send(backward).values);
  }
});

forEachSeed("the link to any state opens that state", 15, (figure, random, log) => {
  const start = random.below(2) ? {} : random.oneOf(figure.lessons)[0];
  const hide = random.below(2) ? [] : random.someOf(figure.setup.controls);
  log(start, hide);
  const shown = new Shown(figure.name, {}, { start, hide });
  for (let count = 0; count < 30; count++) {
    const move = anyMove(figure, shown.state, random);
    log(...move);
    const state = shown.send(...move);
    const { setup, values } = state;
    const found = opened(setup, linkTo(setup, values));
    assert.deepEqual({ ...found, stage: values.stage }, values);
    assert.equal(isAsking({ ...state, values: found }), isAsking(state));
    const answered = ({ stage }) => Math.min(stage, setup.steps.length);
    if (!hide.includes(stepOf(state).asks)) assert.equal(answered(found), answered(values));
  }
});
