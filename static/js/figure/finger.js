// No control appears under the finger that pressed another, so a double tap can't press two.
// What would land there depends on the screen and the language. So we look, and its row makes way.
const CONTROLS = "button, input, select, summary, label, a[href]";
const ROWS = ".choice, .slider, .player, .way-on, .further, .tools";
const REACH_PX = 11; // a browser gives a tap on nothing to a control that is this near

// A control that is drawn again is still the same one, if it does the same.
function jobOf(node) {
  const control = node?.closest(CONTROLS);
  const own = control?.control ?? control;
  if (!own || own.matches("textarea")) return null; // a tap there changes nothing
  const job = [own.localName, own.className, { ...own.dataset }, own.type === "radio" && own.value];
  return JSON.stringify([job, own.matches("summary, .explorer *") && own.textContent]);
}

// Returns a function to call whenever the figure may have been laid out anew.
export function keepFingerClear(root, signal) {
  const gaps = [];
  let finger, step;
  const at = (down) => root.getRootNode().elementFromPoint(finger.x, finger.y + down);
  const touched = () => [0, -REACH_PX, REACH_PX].map(at);
  const stray = () =>
    touched().find(
      (node, place) =>
        node?.closest(".figure") && ![null, finger.jobs[place]].includes(jobOf(node)),
    );
  const close = () => gaps.splice(0).forEach((gap) => gap.cancel());

  // The margin is an animation's, because drawing a picture replaces inline styles.
  function makeWay(node) {
    const row = node.closest(".row") ?? node.closest(ROWS) ?? node.closest(CONTROLS);
    const [{ top, bottom }, style] = [row.getBoundingClientRect(), getComputedStyle(row)];
    const ways = Object.entries({ marginTop: finger.y - top, marginBottom: bottom - finger.y });
    for (const [side, distance] of ways.sort((a, b) => a[1] - b[1])) {
      const margin = `${parseFloat(style[side]) + distance + REACH_PX + 1}px`;
      gaps.push(row.animate({ [side]: margin }, { fill: "forwards" }));
      if (!touched().some((each) => row.contains(each) && jobOf(each))) return;
      gaps.pop().cancel();
    }
  }

  function look() {
    if (step !== root.dataset.step) close();
    ({ step } = root.dataset);
    if (!finger || (!finger.isLeft && jobOf(at(0)) === finger.jobs[0])) return;
    if (finger.isLeft && !stray()) return;
    finger.isLeft = true;
    close();
    for (let rows = 0; rows < 3 && stray(); rows++) makeWay(stray());
  }

  function press({ target, detail, clientX: x, clientY: y }) {
    if (!detail || !jobOf(target) || target.type === "range") return;
    finger = { x, y };
    finger.jobs = touched().map(jobOf).with(0, jobOf(target));
  }
  const lift = () => (finger = null);

  root.addEventListener("click", press, true);
  root.addEventListener("click", look);
  root.addEventListener("pointerdown", ({ target }) => jobOf(target) && lift());
  root.addEventListener("pointerleave", ({ pointerType }) => pointerType === "mouse" && lift());
  for (const type of ["wheel", "touchmove"])
    addEventListener(type, lift, { signal, passive: true });
  for (const type of ["keydown", "resize"])
    addEventListener(type, () => (lift(), close()), { signal });
  return look;
}
