// The query string is the page's state. Python checks a figure's settings; the rest is checked here.
import { config } from "../base/config.js";
import { all, html } from "../base/dom.js";
import { keptInTab } from "../base/tab.js";
import { ofReader } from "../figure/state.js";
import { linkTo } from "../figure/steps.js";
import { gettext } from "../base/words.js";

const arrivedWith = new URLSearchParams(location.search);
const BUILD = (config.site ?? config.server)?.build;
const SERVER_ROUTES = ["page", "episode", "lang"];
const PAGE_PARAMETERS = ["seed", "theme", "prose", "hide", ...SERVER_ROUTES];
const isTracking = (key) => /^(utm_|bokeh-|module_item_id$)|clid$/.test(key);
const shortened = (text) => `'${text.length > 40 ? `${text.slice(0, 39)}…` : text}'`;
const either = (one, other) => gettext("{one} or {other}", { one, other });

export const isSeed = (text) => /^\d{1,10}$/.test(text) && Number(text) < 2 ** 32;
export const page = {
  seed: String(config.seed),
  hide: [],
  notes: [...(config.server?.notes ?? [])],
};

function refuse(key, allowed, value) {
  page.notes.push(
    gettext("In the link, {name} must be {allowed}, not {value}. It was ignored.", {
      name: key,
      allowed,
      value: shortened(value),
    }),
  );
}

// Returns what the link says of each figure in `setups`, by name.
export function readLink(setups) {
  const names = Object.keys(setups);
  const given = Object.fromEntries(names.map((name) => [name, {}]));
  const takes = (name, key) =>
    ["frame", "answered"].includes(key) || Object.hasOwn(setups[name].defaults, key);
  for (const [key, value] of arrivedWith) {
    if (PAGE_PARAMETERS.includes(key)) {
      readPageParameter(
        key,
        value,
        names.flatMap((name) => setups[name].controls),
      );
      continue;
    }
    const dot = key.indexOf(".");
    const name = dot < 0 && names.length === 1 ? names[0] : key.slice(0, Math.max(dot, 0));
    const setting = key.slice(dot + 1);
    const steps = setups[name]?.steps?.map((step) => step.name);
    if (!names.includes(name) || !takes(name, setting)) {
      const owner = names.find((each) => takes(each, key));
      const hint = owner ? gettext("Did you mean {name}?", { name: `${owner}.${key}` }) : "";
      if (!isTracking(key))
        page.notes.push(
          `${gettext("In the link, {name} is no setting here.", { name: shortened(key) })} ${hint}`.trim(),
        );
    } else if (setting === "frame" && !/^\d{1,6}$/.test(value))
      refuse(key, gettext("a whole number"), value);
    else if (
      (setting === "step" && !steps.includes(value)) ||
      (setting === "answered" && !value.split(",").every((step) => steps.includes(step)))
    )
      refuse(key, gettext("one of {choices}", { choices: steps.join(", ") }), value);
    else given[name][setting] = value;
  }
  return given;
}

const linkValues = ({ state }) => linkTo(state.setup, state);

function readPageParameter(key, value, controls) {
  if (key === "seed") {
    if (isSeed(value)) page.seed = String(Number(value));
    else refuse(key, gettext("a whole number from 0 to 4294967295"), value);
  } else if (key === "theme" && !html.dataset.theme) refuse(key, either("light", "dark"), value);
  else if (key === "prose" && !["0", "1"].includes(value)) refuse(key, either("0", "1"), value);
  else if (key === "hide") {
    for (const control of value
      .split(",")
      .map((word) => word.trim())
      .filter(Boolean)) {
      if (controls.includes(control)) page.hide.push(control);
      else
        refuse(
          key,
          gettext("among {choices}", { choices: [...new Set(controls)].join(", ") }),
          control,
        );
    }
  }
}

// `address` with the page's seed and theme, then `more` parameters.
export function addressWith(address, more = {}) {
  const url = new URL(address, location.href);
  if (page.seed !== String(config.seed)) url.searchParams.set("seed", page.seed);
  if (html.dataset.theme) url.searchParams.set("theme", html.dataset.theme);
  for (const [key, value] of Object.entries(more)) url.searchParams.set(key, value);
  return url;
}

export const prefixed = (name, values) =>
  Object.fromEntries(Object.entries(values).map(([key, value]) => [`${name}.${key}`, value]));

export function pageAddress(figures, valuesOf = linkValues) {
  const more = {};
  for (const key of SERVER_ROUTES) if (arrivedWith.has(key)) more[key] = arrivedWith.get(key);
  if (html.dataset.prose) more.prose = "0";
  if (page.hide.length) more.hide = page.hide.join(",");
  for (const figure of figures) {
    const values = valuesOf(figure);
    Object.assign(more, figures.length === 1 ? values : prefixed(figure.id, values));
  }
  return addressWith(location.origin + location.pathname, more);
}

const ofReaders = (figures) =>
  Object.fromEntries(figures.map(({ id, state }) => [id, ofReader(state)]));

// The address has what a link can say, and its entry in the history the rest, which only a reload sees.
// replaceState adds nothing to Back history. Within a drag it waits for a pause, as Safari limits the writes.
export function keepAddress(figures) {
  let timer;
  function write() {
    timer = clearTimeout(timer);
    const [address, kept] = [pageAddress(figures), ofReaders(figures)];
    try {
      history.replaceState(
        { search: address.search, build: BUILD, kept },
        "",
        address + location.hash,
      );
    } catch {
      // A sandboxed frame may not; its Share drawer still works.
    }
  }
  for (const type of ["click", "change", "keyup", "pointerup", "maze-edited", "mazegap:leaving"])
    addEventListener(type, () => timer && write());
  // A link within the page makes a new entry, which is empty, and Back finds an outdated one.
  addEventListener(
    "hashchange",
    () => (wasKept || handedOver || figures.some((one) => one.isTouched)) && write(),
  );
  addEventListener("mazegap:switching", () =>
    keptInTab("switch", { search: searchOf(location), kept: ofReaders(figures) }),
  );
  if (document.querySelector(".text[data-guesses]"))
    addEventListener("pagehide", () => keptInTab(placeOf(pageAddress([])), ofReaders(figures)));
  if (handedOver) write();
  return () => {
    clearTimeout(timer);
    timer = setTimeout(write, 350);
  };
}

// A page in another language takes over from this one, once.
function searchOf({ search }) {
  const query = new URLSearchParams(search);
  query.delete("lang");
  return String(query);
}
// A reader who comes back by one of our links finds their guesses again, unless the link has settings.
function placeOf({ search }) {
  const query = new URLSearchParams(search);
  query.delete("theme");
  query.sort();
  return [BUILD, config.kind, new URL(".", location), query].join();
}
const left = document.referrer.startsWith(location.origin) ? keptInTab(placeOf(location)) : null;
const switched = keptInTab("switch");
const handedOver = switched?.search === searchOf(location) ? switched.kept : left;
keptInTab("switch", null);

const { search, build, kept } = history.state ?? {};
const wasKept = search === location.search && build === BUILD ? kept : undefined;

// A figure's state before a reload, or in the other language, whose words give way to ours.
export function beforeReload(id, { steps, questions }) {
  const own = handedOver?.[id];
  if (!own) return wasKept?.[id];
  for (const [name, guess] of Object.entries(own.guesses)) {
    const { question, outcome } = questions[name] ?? {};
    guess.question = question ?? steps.find((step) => step.name === name).title;
    Object.assign(guess.outcome.names ?? {}, outcome?.names);
  }
  return own;
}

// Links to our other pages carry the seed and the theme along.
export function carryToLinks(figures = []) {
  for (const link of all(document, "a[data-carries]")) {
    link.dataset.carries ||= link.getAttribute("href");
    const whole = "whole" in link.dataset ? prefixed(figures[0].id, linkValues(figures[0])) : {};
    link.href = addressWith(link.dataset.carries, whole);
  }
}

export function themeButton(onChange) {
  const button = document.getElementById("theme");
  if (!button) return;
  const isDark = () => getComputedStyle(html).colorScheme === "dark";
  const label = () => (button.textContent = isDark() ? gettext("Light") : gettext("Dark"));
  button.addEventListener("click", () => {
    html.dataset.theme = isDark() ? "light" : "dark";
    label();
    onChange();
  });
  label();
}
