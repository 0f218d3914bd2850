"""Our slides, as a room sees them: driven by a clicker alone, and read from the back."""

import pytest

from tests.browser import driving

PROJECTOR = {"viewport": {"width": 1280, "height": 720}, "reduced_motion": "reduce"}

# Words under 22 px as they are drawn, and parts of a card that lie on one another or outside it.
FAULTS = """() => {
  const slide = document.querySelector(".slide.current");
  const isShown = (node) =>
    node.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  const faults = [];
  for (const node of slide.querySelectorAll(":not(math *, title, style, script, option)")) {
    const words = [...node.childNodes].map((each) => each.nodeValue?.trim() ?? "").join("");
    if (!(words || node.matches("select")) || !isShown(node)) continue;
    const { a, b } = node.getScreenCTM?.() ?? { a: 1, b: 0 };
    const size = parseFloat(getComputedStyle(node).fontSize) * Math.hypot(a, b);
    if (size < 22 && node.getBoundingClientRect().width > 1) faults.push(`${size} px: ${words}`);
  }
  for (const box of slide.querySelectorAll(".words, .card, .controls"))
    if (isShown(box) && box.scrollHeight > box.clientHeight + 2)
      faults.push(`${box.className} spills`);
  return faults;
}"""
SHOWN = """() => {
  const slide = document.querySelector(".slide.current");
  const root = slide.querySelector("[data-figure]");
  if (root?.matches(".outdated, .working, [data-stale], .playing")) return null;
  const { step, phase } = root?.dataset ?? {};
  if (root) return [slide.id, step, phase, root.figure.key, root.figure.state.frame];
  const chosen = slide.querySelector(":checked")?.value;
  const wall = slide.querySelector("[data-blocks]:not([display])") && "wall";
  return [slide.id, chosen ?? wall, slide.querySelector(".words").scrollTop];
}"""


def settled(page):
    return tuple(page.wait_for_function(SHOWN, timeout=90_000).json_value())


def press_through(page, key):
    """What is on show after each press, until one changes nothing."""
    seen = []
    while (shown := settled(page)) not in seen:
        seen.append(shown)
        assert page.evaluate(FAULTS) == [], shown
        page.keyboard.press(key)
    assert shown == seen[-1], "it goes round in a circle"
    return seen


def test_a_clicker_alone_tells_the_whole_story_in_large_type_before_python(visit, host):
    page = visit(f"{host.url}slides.html", driving.NO_PYTHON, **PROJECTOR)
    seen = press_through(page, "PageDown")
    told = [(id, step, key) for id, step, phase, key, *_ in (s for s in seen if s[2] == "told")]
    assert [each[:2] for each in seen[:2]] == [("title", None), ("title", "wall")]
    assert [key for _, step, key in told if step == "dial"] == ["", "n=4", "n=16", "n=64"]
    assert list(dict.fromkeys(step for id, step, _ in told if id in driving.EPISODES)) == [
        *("home", "swap", "hundred", "dial", "why", "variety"),
        *("gap", "longer", "race", "twist", "final"),
    ]
    assert ("race", "final", "batch=1&final=1&step=final") in told
    assert [each[1] for each in seen if "cases" in each[0]] == [None, "no", "partly", "yes"] * 3
    assert sum(id == "playground" for id, *_ in told) > 1

    back = press_through(page, "PageUp")
    assert {each[:4] for each in back} == {each[:4] for each in seen}


@pytest.mark.smoke
def test_the_guesses_of_a_room_come_last_and_can_all_be_read(visit, host):
    page = visit(f"{host.url}slides.html#home-field", driving.NO_PYTHON, **PROJECTOR)
    while settled(page)[0] != "full-scale--end":
        for slider in page.locator(".current").get_by_role("slider", name="Your guess").all():
            slider.press("End")
        page.keyboard.press("PageDown")
    page.keyboard.press("PageDown")
    assert settled(page)[0] == "guesses" and page.locator("#guesses li").count() > 4
    while page.locator("#guesses").is_visible():
        assert set(page.evaluate(FAULTS)) <= {"words spills"}
        last = page.locator("#guesses li").last.bounding_box()
        page.keyboard.press("PageDown")
    assert last["y"] + last["height"] < 720


@pytest.mark.smoke
def test_the_labs_slides_are_in_large_type(visit, host):
    page = driving.state(visit(f"{host.url}labs-slides.html", **PROJECTOR))
    assert {"shortcut", "context"} <= {each[0] for each in press_through(page, "PageDown")}
