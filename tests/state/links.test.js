// Which step a link or a lesson opens, and the link that is written for a state.
import {
  backward,
  begin,
  go,
  isAnswered,
  isAsking,
  isReached,
  neighbour,
  onward,
  pathOf,
  skipTo,
  startOver,
  stepOf,
  tick,
  use,
} from "../../static/js/figure/state.js";
import { linkTo, opened } from "../../static/js/figure/steps.js";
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
  const after = (...move) => linkTo(shown.state.setup, shown.send(...move));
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
  assert.deepEqual(linkTo(state.setup, state), { seed: "2", stage: "7" });
});

for (const figure of FIGURES) {
  test(`${figure.name}: a setting has the step that Python gives it`, () => {
    for (const [link, step] of figure.holders)
      assert.deepEqual([link, opened(setupOf(figure), { ...link, stage: "1" }).step], [link, step]);
  });

  test(`${figure.name}: a released link opens what it did, at every stage`, () => {
    for (const { link, sets, shows } of figure.released) {
      const links = [link, ...[..."01234567"].map((stage) => ({ ...link, stage }))];
      const states = links.map((each) => begin(setupOf(figure), each));
      const shown = states.map((state) => state.values.step + (isAsking(state) ? "?" : ""));
      assert.deepEqual([link, shown.join(" ")], [link, shows]);
      for (const state of states) {
        const { step, stage } = state.values;
        const wanted = { ...figure.setup.defaults, ...sets, ...link, step, stage };
        assert.deepEqual(state.values, wanted);
        for (const each of pathOf(state))
          assert.ok(isReached(state, each) || !isAnswered(state, each));
      }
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
      const here = stepOf(shown.state);
      const next = stepOf(shown.send(onward));
      assert.ok(!next.further && (here.further || steps.indexOf(here) < steps.indexOf(next)));
    }
    const later = steps.slice(steps.indexOf(stepOf(shown.state)) + 1);
    assert.ok(later.every((step) => step.further || hide.includes(step.control)));
    while (neighbour(shown.state, -1)) assert.notDeepEqual(shown.state, shown.send(backward));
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
    const found = begin(setup, linkTo(setup, state));
    assert.deepEqual({ ...found.values, stage: values.stage }, values);
    assert.equal(isAsking(found), isAsking(state));
    const answered = (each) => setup.steps.map((step) => isAnswered(each, step));
    if (!hide.includes(stepOf(state).asks)) assert.deepEqual(answered(found), answered(state));
  }
});

// `added` has been put between two steps that `stage` counts, and `aside` is off the main path.
test("a step in the middle, and one further off, are answered each by itself", () => {
  const shown = new Shown("branching");
  const after = (...move) => [
    linkTo(shown.state.setup, shown.send(...move)),
    isAsking(shown.state),
  ];
  assert.deepEqual(after(go, "aside"), [{ step: "aside", stage: "0" }, true]);
  assert.deepEqual(after(use, "ask"), [{ step: "aside", answered: "aside", stage: "0" }, false]);
  assert.deepEqual(after(onward), [{ answered: "aside" }, true]);
  assert.deepEqual(after(startOver), [{}, true]);
  assert.deepEqual(after(use, "ask"), [{ stage: "1" }, false]);
  assert.deepEqual(after(onward), [{ step: "added", stage: "1" }, true]);
  assert.deepEqual(after(use, "ask"), [{ step: "added", answered: "added", stage: "1" }, false]);
  shown.send(go, "aside");
  assert.equal(shown.send(onward).values.step, "added");
  assert.deepEqual(after(onward), [{ step: "last", answered: "added", stage: "1" }, true]);
  assert.deepEqual(after(use, "ask"), [{ answered: "added", stage: "2" }, false]);
  assert.equal(neighbour(shown.send(tick, 99), 1), undefined);
  assert.equal(shown.state.told, 7);
  assert.ok(isAsking(shown.send(go, "aside")));
  assert.ok(!isAsking(skipTo(new Shown("branching", { step: "added", stage: "1" }).state, 2)));
});
