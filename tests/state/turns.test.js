// The page against a model of Python, which answers late, works in slices, and moves some values.
import { begin, change, isCurrent, keyOf, settled, use } from "../../static/js/figure/state.js";
import {
  answered,
  connected,
  disconnected,
  isWorking,
  pictured,
  stopOrContinue,
  takeTurn,
  withBest,
} from "../../static/js/figure/turns.js";
import { anyMove, assert, drawn, forEachSeed, named, pictureOf, setupOf, test } from "./reader.js";

// As app/ui/component.py has it: a result takes three slices, and a picture is sent only once.
class Python {
  constructor(setup, snap) {
    Object.assign(this, { setup, snap, values: setup.defaults, slices: 0, number: 0 });
  }

  state(working = false, error = null) {
    return { turn: this.number, values: this.values, working, error };
  }

  *take({ number, edits, work }) {
    const key = keyOf(this.setup, this.values);
    Object.assign(this, { number, values: this.snap({ ...this.values, ...edits }) });
    if (key !== keyOf(this.setup, this.values)) this.slices = 0;
    const finished = (this.slices += work) >= 3;
    const picture = pictureOf(this, { finished, film: null });
    if (work && this.sent !== JSON.stringify(picture)) {
      this.sent = JSON.stringify(picture);
      yield { picture };
    }
    yield { python: this.state(work && !finished) };
  }
}

// What figure.js does, with the messages held on their way.
class Page {
  constructor(figure, snap = (values) => values) {
    Object.assign(this, { snap, state: begin(setupOf(figure), {}), mail: [], turns: [] });
  }

  send(event, ...details) {
    const before = this.state;
    this.state = takeTurn(settled(withBest(event(before, ...details), [this.picture])), true);
    if (!this.state.turn || this.state.turn === before.turn) return;
    assert.deepEqual(this.mail, [], "two turns at once");
    this.turns.push(this.state.turn.message);
    this.mail.push(...this.python.take(this.state.turn.message));
  }

  connect() {
    Object.assign(this, {
      python: new Python(this.state.setup, this.snap),
      mail: [],
      picture: null,
    });
    this.send(connected, this.python.state());
  }

  deliver(most = 50) {
    while (this.mail.length && most--) {
      const { picture, python } = this.mail.shift();
      if (python) this.send(answered, python);
      else this.send(pictured, (this.picture = picture));
    }
  }
}

function started(snap) {
  const page = new Page(named("maze-swap"), snap);
  page.connect();
  page.deliver();
  page.turns.length = 0;
  return page;
}

test("a drag sends its first value and its last", () => {
  const page = started();
  for (const draw of ["2", "3", "4", "5"]) page.send(change, { draw });
  page.deliver();
  assert.deepEqual(page.turns.map(({ edits }) => edits.draw).filter(Boolean), ["2", "5"]);
  assert.deepEqual([page.state.picture.values.draw, page.state.picture.finished], ["5", true]);
});

test("Python's spelling replaces ours", () => {
  const page = started((values) => ({ ...values, draw: String(Number(values.draw)) }));
  page.send(change, { draw: "007" });
  page.deliver();
  assert.deepEqual([page.state.values.draw, isCurrent(page.state)], ["7", true]);
});

test("a value is not moved for the sake of a setting that the reader has left", () => {
  const page = started((values) => (values.walls === "home" ? { ...values, draw: "9" } : values));
  page.send(change, { walls: "home" });
  page.send(change, { walls: "new" });
  page.deliver();
  assert.equal(page.state.values.draw, "1");
});

test("work that was stopped can be continued, after an answer too", () => {
  const page = started();
  page.send(change, { draw: "2" });
  page.send(stopOrContinue);
  page.deliver();
  page.send(use, "start");
  page.deliver();
  assert.deepEqual(
    [page.state.picture.finished, page.state.stopped, isWorking(page.state)],
    [false, true, true],
  );
  page.send(stopOrContinue);
  page.deliver();
  assert.deepEqual([page.state.picture.finished, isWorking(page.state)], [true, false]);
});

test("a failure is not tried again until the reader asks", () => {
  const page = started();
  page.send(change, { draw: "2" });
  page.mail = [{ python: page.python.state(false, "MemoryError") }];
  page.deliver();
  assert.equal(page.turns.length, 1);
  page.python.sent = null;
  page.send(change, {});
  page.deliver();
  assert.ok(isCurrent(page.state));
});

test("a program's change is taken up, beside the reader's", () => {
  const page = started();
  page.send(change, { guess: "40" });
  page.send(answered, { ...page.state.python, values: { ...page.state.python.values, draw: "6" } });
  assert.deepEqual([page.state.values.guess, page.state.values.draw], ["40", "6"]);
});

forEachSeed(
  "however Python's answers fall among the presses, both end on the reader's last values",
  20,
  (figure, random, log) => {
    const page = new Page(figure);
    let alone = page.state; // the same reader, with no Python
    for (let count = 0; count < 60; count++) {
      const what = random.oneOf([
        "press",
        "press",
        "press",
        "deliver",
        "deliver",
        "deliver",
        "deliver",
        "stop",
        "line",
      ]);
      log(what);
      if (what === "deliver") page.deliver(1);
      else if (what === "stop" && isWorking(page.state)) page.send(stopOrContinue);
      else if (what === "line" && !page.state.python) page.connect();
      else if (what === "line" && !random.below(4)) {
        page.mail = [];
        page.send(disconnected);
      } else if (what === "press") {
        const [event, ...details] = anyMove(figure, page.state, random);
        log(event, ...details);
        page.send(event, ...details);
        alone = event(alone, ...details);
      }
      assert.deepEqual(page.state.values, alone.values);
    }
    if (!page.state.python) page.connect();
    page.deliver();
    if (isWorking(page.state)) page.send(stopOrContinue);
    page.deliver();
    const { setup, values, picture, turn, stopped } = page.state;
    assert.deepEqual(
      [page.python.values, picture.values, picture.finished, turn, stopped],
      [values, drawn(setup, values), true, null, false],
    );
  },
);
