"""Links restore what was on screen, and embeds behave as guests in a course page."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.driving import EPISODES, NO_PYTHON, Figure, state

LISTEN = """<script>
heights = [];
onmessage = ({ data }) => data.subject == "lti.frameResize" && heights.push(data.height);
</script>"""
OFF_SCREEN = """(root) => [...root.querySelectorAll("p, button, input, summary, .board, .plot")]
  .filter((node) => node.checkVisibility({ visibilityProperty: true }) && !node.closest(".editor"))
  .filter((node) => {
    const { left, top, right, bottom } = node.getBoundingClientRect();
    return Math.min(left, top, innerWidth - right, innerHeight - bottom) < 0;
  })
  .map((node) => node.outerHTML.slice(0, 90))"""


@pytest.mark.parametrize("where", ["server", pytest.param("host", marks=pytest.mark.smoke)])
def test_a_link_restores_what_was_on_screen(where, request, visit):
    page = state(visit(request.getfixturevalue(where).url))
    entries = page.evaluate("history.length")
    page.get_by_role("button", name="Dark").click()
    page.get_by_label("Seed", exact=True).fill("12")
    page.keyboard.press("Enter")
    swap, dial = Figure(page, "maze-swap"), Figure(page, "diversity-dial")
    Figure(page, "gap-chart").press("Reveal the held-out scores")
    swap.press("Run it")
    swap.press("New maze")
    swap.slider("Frame").press("Home")
    dial.press("Train it")
    dial.slide("Training mazes", "End")
    dial.root.get_by_role("button", name="Maze 5:").click()
    dial.settled()
    dial.slider("Frame").press("Home")
    for _ in range(3):
        dial.button("Next frame").click()
    link = dial.text("Link")
    expect(page).to_have_url(re.compile("diversity-dial.pick=5"))
    assert page.evaluate("history.length") == entries
    assert "diversity-dial" in dial.text("Embed")

    again = state(visit(link))
    assert again.locator("html").get_attribute("data-theme") == "dark"
    for name in EPISODES:
        before, after = Figure(page, name), Figure(again, name)
        assert after.settled() == before.settled()
        # A step's paragraph depends on whether this reader has seen its film to the end.
        parts = (each.root.locator(".card > :not(.lead)") for each in (after, before))
        assert next(parts).all_inner_texts() == next(parts).all_inner_texts()
        assert (after.step, after.phase, after.frame) == (before.step, before.phase, before.frame)
    assert again.context.cookies() == []


def test_bad_parameters_fall_back_with_a_note(server, visit):
    bad = "n=99999&budget=<img src=x onerror=alert(1)>&seed=-1&theme=pink"
    bad += "&hide=nope&speeed=2&step=last&utm_source=x"
    page = state(visit(f"{server.url}?episode=diversity-dial&{bad}&memory=0"))
    dial = Figure(page, "diversity-dial")
    assert dial.settled().startswith("With 1 training maze ")
    notes = "\n".join(page.locator(".notes p:visible").all_inner_texts())
    for named in (
        "n must be a whole number from 1 to 1024",
        "<img",
        "seed",
        "theme",
        "'nope'",
        "speeed",
        "step must be one of dial, ",
    ):
        assert named in notes
    assert "utm_source" not in notes
    assert page.locator(".notes img").count() == 0
    assert "memory=False" in dial.text("Python")


@pytest.mark.parametrize(
    "sandbox", ['sandbox="allow-scripts"', pytest.param("", marks=pytest.mark.smoke)]
)
def test_an_embed_is_a_good_guest(host, visit, sandbox):
    address = f"{host.url}embed/diversity-dial.html?n=16&prose=0&theme=dark&hide=budget,share"
    frame_tag = f'<iframe title=figure {sandbox} src="{address}" width=750 height=450></iframe>'
    page = visit(
        host.foreign_page(f"{LISTEN}<input autofocus><div style='height:5000px'></div>{frame_tag}")
    )
    frame = page.frames[1]
    entries = page.evaluate("history.length")
    page.wait_for_timeout(500)
    assert host.sent("assets/") == host.sent(".woff2"), "Python starts only in view"
    page.evaluate("scrollTo(0, 4700)")
    scrolled = page.evaluate("scrollY")
    dial = Figure(state(frame), "diversity-dial")
    expect(dial.status).to_contain_text("With 16 training mazes")
    assert page.evaluate("[document.activeElement.tagName, scrollY]") == ["INPUT", scrolled]
    expect(frame.get_by_text("The good case")).to_be_hidden()
    expect(frame.get_by_text("Share", exact=True).first).to_be_hidden()

    # A drag that is let go outside the frame ends there. It reaches the slider's end inside, since
    # Playwright's mouse is not captured by a frame in another process, even by a bare <input>.
    box = dial.slider("Training mazes").bounding_box()
    y = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + 100, y)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"], y, steps=5)
    page.mouse.move(1100, y)
    page.mouse.up()
    page.mouse.move(box["x"] + 50, y, steps=5)
    assert dial.settled().startswith("With 1,024 ")

    needed = frame.evaluate("Math.ceil(document.documentElement.getBoundingClientRect().height)")
    page.wait_for_function(f"heights.at(-1) === {needed}")
    expect(dial.drawer("More").get_by_text("Memory rule")).to_be_visible()
    expect(dial.slider("Step budget")).to_be_hidden()
    dial.close_drawer()
    for _ in range(12):  # the keyboard is not trapped
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.tagName") != "IFRAME":
            break
    else:
        pytest.fail("Tab never left the frame")
    page.wait_for_timeout(400)
    assert page.evaluate("history.length") == entries


def test_an_embed_without_scripts_shows_its_picture_and_a_link(host, visit):
    tag = f'<iframe sandbox src="{host.url}embed/race.html" width=750 height=450></iframe>'
    page = visit(host.foreign_page(tag))
    frame = page.frame_locator("iframe")
    expect(frame.locator(".board").first).to_be_in_viewport()
    expect(frame.get_by_role("link", name="Open in Mazegap")).to_have_attribute(
        "href", "../index.html#race"
    )
    page.problems[:] = [line for line in page.problems if "Blocked script execution" not in line]


@pytest.mark.parametrize("size", [(1920, 1080), (375, 667)], ids=["projector", "phone"])
def test_every_step_fits_the_full_screen(host, visit, size):
    width, height = size
    screen = {"viewport": {"width": width, "height": height}, "reduced_motion": "reduce"}
    page = visit(host.url, NO_PYTHON, **screen)
    for name in EPISODES:
        figure = Figure(page, name)
        figure.button("Full screen").click()
        assert figure.root.bounding_box() == {"x": 0, "y": 0, "width": width, "height": height}
        letters = figure.status.evaluate("p => parseFloat(getComputedStyle(p).fontSize)")
        assert letters >= (32 if width > height else 14)
        while True:
            figure.settled()
            assert figure.root.evaluate(OFF_SCREEN) == [], (name, figure.step, figure.phase)
            if not figure.root.evaluate("root => root.figure.forward()"):
                break
        page.keyboard.press("Escape")
        expect(figure.button("Full screen")).to_be_focused()
