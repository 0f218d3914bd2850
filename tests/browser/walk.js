// The walk's half in the page (see walking.py). It runs before the page's own scripts.
window.walk = (() => {
  const all = (root, selector) => [...root.querySelectorAll(selector)];

  // So that a seed gives the same walk on any machine, the page's own time passes only when it is told to.
  // Bokeh's passes as usual. Timers of a second or more only watch for stalls, and never fire.
  let [now, frames, timers] = [0, [], []];
  function takeOver(owner, name, ours) {
    const real = owner[name].bind(owner);
    owner[name] = (...given) =>
      (new Error().stack.split("\n")[2]?.includes(location.pathname) ? ours : real)(...given);
  }
  takeOver(performance, "now", () => now);
  takeOver(window, "requestAnimationFrame", (run) => frames.push(run));
  takeOver(window, "setInterval", () => -1);
  takeOver(
    window,
    "setTimeout",
    (run, ms = 0) => -timers.push(ms < 1000 && { run, due: now + ms }),
  );
  takeOver(window, "clearTimeout", (id) => void (id < 0 && (timers[-id - 1] = false)));

  function pass(seconds) {
    for (const until = now + 1000 * seconds; now < until;) {
      now += 100;
      for (const run of frames.splice(0)) run(now);
      timers.forEach((timer, at) => timer?.due <= now && ((timers[at] = false), timer.run()));
    }
  }

  // Python arrives when it is let in, and then hears of the reader only while it is `awake`.
  let letPythonIn;
  const pythonMayCome = new Promise((resolve) => (letPythonIn = resolve));
  const { fetch } = window;
  window.fetch = async (url, options) => (
    String(url).includes("pictures-") || (await pythonMayCome),
    fetch(url, options)
  );
  const { postMessage } = Worker.prototype;
  const unheard = [];
  let isAwake = true;
  Worker.prototype.postMessage = function (...message) {
    if (isAwake) postMessage.apply(this, message);
    else unheard.push(() => postMessage.apply(this, message));
  };
  function wake(forGood) {
    isAwake = forGood;
    for (const post of unheard.splice(0)) post();
  }
  const sleep = () => void (isAwake = false);
  Object.defineProperty(navigator, "hardwareConcurrency", { value: 1 });
  Object.defineProperty(document, "fullscreenEnabled", { value: false }); // the figure then fills the window, as on a phone

  const SURFACES =
    "[data-canvas], .foggy, .chart, .bokeh, .sketch:not([inert]), [data-polls] [data-tiles]";
  const CONTROLS = "button, input, select, textarea, summary, a[href]";
  const isShown = (node) =>
    node.checkVisibility({ visibilityProperty: true }) &&
    !node.closest(".tools > :not([open]) > .drawer");
  const nameOf = (node) =>
    (node.getAttribute("aria-label") ?? (node.closest("label") ?? node).textContent)
      .trim()
      .slice(0, 40);

  function described(node) {
    const { does, act, edit, restart, further, undo } = node.dataset;
    const kind = node.matches(SURFACES)
      ? "surface"
      : node.matches("input")
        ? node.type
        : node.localName;
    const control = node.closest("[data-control]")?.dataset.control ?? "";
    const family = node.closest(".dots, .further, [data-wall], [data-doors], form") ?? node;
    return {
      kind,
      control,
      act,
      edit,
      does: JSON.parse(does ?? "{}"),
      options: node.options?.length,
      name: kind === "surface" ? node.className : nameOf(node),
      family: all(document, family.localName).indexOf(family),
      goes: further ?? (node.closest(".dots") && node.value),
      undoes: undo !== undefined,
      restarts: restart !== undefined,
      isChosen: node.type === "radio" && node.checked,
      isInDrawer: Boolean(node.closest(".drawer")),
      isIdle: node.matches(
        "summary, [name=pane], [data-copy], [data-present], [data-explore], [data-act=speed], [data-control=guess] *, .chart, .explorer *",
      ),
    };
  }

  const usable = (root) =>
    all(root, `${CONTROLS}, ${SURFACES}`).filter((node) => isShown(node) && !node.disabled);
  const offered = (root) =>
    usable(root).filter((node) => !node.matches("a, [type=file], [data-save], [data-edit=save]"));

  // The control that the last move came down on, and where.
  const controlAt = (node) => node?.closest(`${CONTROLS}, label`);
  function jobOf(node) {
    const own = node.control ?? node;
    const name = own.matches("summary, .explorer *")
      ? nameOf(own)
      : own.type === "radio" && own.value;
    return JSON.stringify([own.localName, own.matches(".back"), { ...own.dataset }, name]);
  }
  let pressed;
  addEventListener(
    "pointerdown",
    ({ target, clientX: x, clientY: y }) => {
      const node = controlAt(target);
      pressed ??= node && node.type !== "range" && { x, y, job: jobOf(node) };
    },
    true,
  );

  // In the article on a phone, a card with paragraphs may have its last rows below the screen.
  const isTall = (root) =>
    innerWidth < 544 && root.matches('[data-kind="index"] :has(.lead p):has(.further)');

  // The panel that it can be scrolled in, if any.
  function panelOf(node) {
    const panel = node.closest(".drawer, .controls, .further");
    return panel && getComputedStyle(panel).overflowY === "auto" ? panel : null;
  }

  function aim(root, index, across, down) {
    const node = offered(root)[index];
    if (panelOf(node) || isTall(root))
      node.scrollIntoView({ block: "nearest", behavior: "instant" });
    const { x, y, width, height } = node.getBoundingClientRect();
    const [isSurface, isSlider] = [node.matches(SURFACES), node.type === "range"];
    return [
      x + width * (isSurface || isSlider ? across : 0.5),
      y + height * (isSurface ? down : 0.5),
    ];
  }

  function underFinger() {
    if (!pressed) return null;
    const now = controlAt(document.elementFromPoint(pressed.x, pressed.y));
    if ((now?.control ?? now)?.matches("textarea")) return null; // a tap there changes nothing
    return now?.closest(".figure") && jobOf(now) !== pressed.job ? nameOf(now) : null;
  }

  // Whether the top of it can be seen, in the window and in the panel that scrolls it.
  function isInView(node) {
    const { x, y, width, height } = node.getBoundingClientRect();
    return node.contains(document.elementFromPoint(x + width / 2, y + Math.min(height / 2, 12)));
  }

  function hasPicture({ figure }) {
    return !figure.promised.has(figure.key) || figure.built.has(figure.key);
  }

  function isSettled(root) {
    const { model, state } = root.figure;
    if (!model || state.python.error) return hasPicture(root);
    const isImporting = model.upload.number !== model.imported.number;
    const isPlotting = root.matches(".exploring:not(.explored)");
    return (
      hasPicture(root) &&
      !state.turn &&
      (state.stopped || !state.python.working) &&
      !isImporting &&
      !isPlotting
    );
  }

  function tabStops(root) {
    const stops = all(root, `${CONTROLS}, [tabindex]`).filter(
      (node) => isShown(node) && !node.disabled && node.tabIndex >= 0 && !node.closest(".drawer"),
    );
    return new Set(stops.map((node) => (node.type === "radio" ? node.form : node))).size;
  }

  function layoutFaults(root) {
    const faults = [];
    const card = root.getBoundingClientRect();
    const brief = (node) =>
      `${node.localName}.${node.getAttribute("class") ?? ""} “${nameOf(node)}”`;
    const page = document.documentElement;
    if (page.scrollWidth > page.clientWidth) faults.push(`the page is ${page.scrollWidth} px wide`);
    const isTooTall = isTall(root)
      ? root.querySelector(".controls").getBoundingClientRect().bottom - card.top > innerHeight + 1
      : card.top < -1 || card.bottom > innerHeight + 1;
    if (isTooTall) faults.push(`it reaches from ${card.top} to ${card.bottom} px`);
    // An editor and the Playground are all controls.
    if (tabStops(root) > 14 && !root.matches(":has(.editor), [data-figure=playground]"))
      faults.push(`it has ${tabStops(root)} Tab stops`);
    for (const node of all(root, ".drawer, .controls"))
      if (isShown(node) && node.scrollWidth > node.clientWidth + 8)
        faults.push(`${brief(node)} scrolls sideways`);
    for (const node of all(root, ".card :is(p, li, button, label, .board, .plot text)")) {
      if (panelOf(node) || node.closest(".canvas, .foggy, .notices") || !isShown(node)) continue;
      const [own, room] = [node, node.closest(".card > *")].map((each) =>
        each.getBoundingClientRect(),
      );
      const beyond = Math.max(
        card.left - own.left,
        own.right - card.right,
        own.bottom - card.bottom,
        room.top - own.top - 6,
        own.bottom - room.bottom - 6,
      );
      if (own.width && beyond > 1) faults.push(`${brief(node)} spills by ${Math.round(beyond)} px`);
    }
    for (const node of [
      ...usable(root),
      ...all(root, ".question, [data-status]").filter(isShown),
    ]) {
      const { x, y, width, height } = node.getBoundingClientRect();
      const scrolled = panelOf(node)?.getBoundingClientRect();
      if (
        node.matches(`${SURFACES}, a`) ||
        !height ||
        (scrolled && (y < scrolled.top || y + height > scrolled.bottom)) ||
        (scrolled && (x < scrolled.left || x + width > scrolled.right))
      )
        continue;
      const [from, middle] = [scrollY, y + height / 2];
      const isOff = isTall(root) && (middle < 0 || middle > innerHeight - 1);
      if (isOff) scrollBy({ top: middle - innerHeight / 2, behavior: "instant" });
      const top = document.elementFromPoint(x + width / 2, middle + from - scrollY);
      if (isOff) scrollTo({ top: from, behavior: "instant" });
      if (!(node.closest("label") ?? node).contains(top))
        faults.push(`${brief(node)} is covered by ${top && brief(top)}`);
    }
    return faults;
  }

  // What a script draws from the reader's own play, and Python knows nothing of.
  const PLAYED = `[data-keep], [data-fog], [data-doors], .in-fog, .says, [data-guess], .cursor,
    [data-polls], .reply, .sketch, [data-training]`;

  function outline(node, frame) {
    if (node.nodeType === Node.TEXT_NODE) return [node.data];
    if (node.matches(PLAYED)) return [];
    const isOurs = frame === undefined;
    const track = isOurs ? {} : JSON.parse(node.dataset.frames ?? "{}");
    const at = (name) =>
      track[name] && String(track[name][Math.min(frame, track[name].length - 1)]);
    if (isOurs ? node.style.display === "none" : frame < Number(node.dataset.in)) return [];
    const { route, begin } = node.dataset;
    if (route) {
      const places = route.split(" ");
      const passed = isOurs
        ? node.firstChild.getAttribute("points").split(" ").length - 2
        : Math.min(frame - begin, places.length - 1);
      return [`${route} at ${Math.max(0, passed)}`];
    }
    const inside = track.text
      ? [at("text")]
      : [...node.childNodes].flatMap((child) => outline(child, frame));
    return [`<${node.localName} ${at("d") ?? node.getAttribute("d") ?? ""}>`, ...inside].filter(
      Boolean,
    );
  }

  // Where the screen differs from `regions`, as a native Viewer drew them, at this frame of the film.
  function unlike(root, regions, frame) {
    return Object.entries(regions).flatMap(([name, markup]) => {
      const template = Object.assign(document.createElement("template"), { innerHTML: markup });
      const wanted = [...template.content.childNodes].flatMap((node) => outline(node, frame));
      const shown = [...root.querySelector(`[data-region=${name}]`).childNodes].flatMap((node) =>
        outline(node),
      );
      const at = [...wanted, "no more"].findIndex(
        (line, index) => line !== (shown[index] ?? "no more"),
      );
      return at < 0
        ? []
        : [`${name} has ${shown[at]?.slice(0, 90)} for ${wanted[at]?.slice(0, 90)}`];
    });
  }

  function look(root) {
    const { state, id } = root.figure;
    const find = (selector) => root.querySelector(selector);
    const valueOf = (input) =>
      input.type === "checkbox" ? String(Number(input.checked)) : input.value;
    const prose = root.closest("section").querySelector(".callouts");
    return {
      step: root.dataset.step,
      phase: root.dataset.phase,
      values: state.values,
      pins: state.pins.length,
      isCurrent: !root.matches(".outdated"),
      isFinished: Boolean(state.picture?.finished),
      isPlaying: root.matches(".playing"),
      frame:
        find(".player[data-film=on]") && !root.matches(".outdated")
          ? Number(find("[data-act=seek]").value)
          : 0,
      sentence: find("[data-status]").textContent,
      hasOwnSentence: root.figure.widgets.some((widget) => widget.sentence?.(root.figure)),
      words: all(root, ".question, .picture, .numbers")
        .map((node) => node.textContent)
        .join("|")
        .replace(find(".explorer")?.textContent, ""),
      played: all(root, "[data-fog] polyline, [data-doors]")
        .map((node) => node.outerHTML)
        .join(),
      inputs: all(root, "[data-setting]:is(select, [type=checkbox], :checked)")
        .map((input) => [input.dataset.setting, valueOf(input)])
        .filter(([, value]) => value),
      showsResults: all(root, ".card > :not(.tools) .result").some(
        (node) =>
          isShown(node) && !node.querySelector(".canvas") && getComputedStyle(node).opacity === "1",
      ),
      showsAnswer: all(root, ".unless-asking > *, .if-told > *").some(isShown),
      showsProse: Boolean(prose && isShown(prose)),
      isHeld: all(root, ".picture .result").some(isShown),
      opened: all(root, "details[open]").map((node) => [
        nameOf(node.firstChild),
        isInView(node.children[1]),
      ]),
      message: all(root, "[data-edit=message]")
        .filter((node) => node.textContent && isShown(node))
        .map((node) => [node.textContent, isInView(node)])[0],
      draft: root.figure.editor.files.draft,
      guesses: state.guesses,
      left: { ...state.left, [state.values.step]: {} },
      isCovered: Boolean(find(".tools > [open]")),
      errors: all(
        document,
        `#page-notes p, #${id} :is([data-notes], [data-failure]:not([hidden])) p`,
      ).map((node) => node.textContent),
      controls: offered(root).map(described),
      search: location.search,
    };
  }

  // Settings that would take Python too long are taken back.
  let earlier;
  const remember = ({ figure }) => void ([earlier, pressed] = [figure.state, undefined]);
  function takeBack({ figure }) {
    const { values, left, frame, until, pins, exploring } = earlier;
    figure.act((state) => ({
      ...state,
      values,
      left,
      frame,
      until,
      pins,
      exploring,
      stopped: false,
    }));
    dispatchEvent(new Event("pointerup")); // as after any press, the address follows at once
  }

  return {
    pass,
    letPythonIn,
    wake,
    sleep,
    offered,
    aim,
    underFinger,
    hasPicture,
    isSettled,
    layoutFaults,
    unlike,
    look,
    remember,
    takeBack,
  };
})();
