// Which step a link opens, and what a link must say to open one. app/ui/steps.py declares the steps.
// `setup` is what app/ui/frame.py writes, with `usual`, the values that a link leaves out.
export const EVERYTHING = 7;

export const pick = (values, keep) =>
  Object.fromEntries(Object.entries(values).filter(([name, value]) => keep(name, value)));
export const differences = (values, from) => pick(values, (name, value) => value !== from[name]);
export const stageOf = (values) => (/^[0-7]$/.test(values.stage) ? Number(values.stage) : 0);
export const isOffered = (setup, step) => !setup.hide.includes(step.control);

// A hidden control keeps the value that the link gave it.
export const isFixed = (setup, name) => setup.hide.includes(name === "maze" ? "editor" : name);
export const setsOf = (setup, step, given) =>
  pick(step.sets, (name) => !(isFixed(setup, name) && name in given));

// The step that is about these settings, looked up in the table that Python made.
function holder({ steps, holders }, changed) {
  const ranks = Object.entries(changed).map(
    ([name, value]) => holders[`${name}=${value}`] ?? holders[name] ?? -1,
  );
  return steps.find((step) => step.rank === Math.max(...ranks));
}

// The values with which a figure opens, for what a link says of it.
export function opened(setup, link) {
  const { steps, usual, defaults } = setup;
  const { frame, answered, ...given } = link;
  const named = steps.find((step) => step.name === (given.step ?? setup.start.step));
  const values = {
    ...usual,
    ...(named &&
      pick(setsOf(setup, named, setup.start), (name) => given.step || !(name in setup.start))),
    ...given,
  };
  // A link that carries any of the figure's settings holds nothing back, unless it names a stage.
  values.stage =
    given.stage ??
    (frame === undefined && !Object.keys(given).length ? usual.stage : String(EVERYTHING));
  const stage = stageOf(values);
  let step = named ?? holder(setup, differences(values, defaults)) ?? steps[0];
  if (!named && !stage && !step.asks) [step] = steps;
  if (!named && stage) {
    // The last that was answered, if these are its settings.
    const last = steps.find((each) => each.counted && each.stage === stage);
    const fits =
      last &&
      isOffered(setup, last) &&
      Object.entries(last.sets).every(([name, value]) => values[name] === value);
    if (fits && last.rank > step.rank) step = last;
    values.stage = String(Math.max(stage, step.stage));
  }
  // With no way to ask for the answer, it would be a dead end.
  if (setup.hide.includes(step.asks)) values.stage = String(EVERYTHING);
  return { ...values, step: step.name };
}

// The shortest link that opens the figure with these values, and the steps `answered` out of turn.
export function linkTo(setup, { values, answered }, more = {}) {
  const { step, stage, ...settings } = values;
  const count = (each) => setup.steps.filter((one) => one.stage <= stageOf(each)).length;
  if (answered.length) more = { ...more, answered: answered.join() };
  const sets = setup.steps.find((each) => each.name === step)?.sets;
  const plain = { ...differences(settings, setup.usual), ...more };
  const named = { step, ...differences(settings, { ...setup.usual, ...sets }), ...more };
  const isRight = (link) => {
    if (Object.keys(link).join() === "seed") return false; // a page takes that for its own, and asks
    const found = opened(setup, link);
    return (
      count(found) === count(values) &&
      Object.keys(differences(found, values)).every((name) => name === "stage")
    );
  };
  return (
    [plain, { ...plain, stage }, named, { ...named, stage }].find(isRight) ?? {
      ...named,
      ...plain,
      stage,
    }
  );
}
