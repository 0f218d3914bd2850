"""Links restore what was on screen, and embeds behave as guests in a course page."""

import re

import pytest
from playwright.sync_api import expect

from episodes import CATALOGUE
from tests.browser.driving import EPISODES, Figure, state

LISTEN = """<script>
heights = [];
onmessage = ({ data }) => data.subject == "lti.frameResize" && heights.push(data.height);
</script>"""


@pytest.mark.parametrize("where", ["server", pytest.param("host", marks=pytest.mark.smoke)])
def test_a_link_restores_what_was_on_screen(where, request, visit):
    page = state(visit(request.getfixturevalue(where).url))
    entries = page.evaluate("history.length")
    page.get_by_role("button", name="Dark").click()
    page.get_by_label("Seed", exact=True).fill("12")
    page.keyboard.press("Enter")
    swap, dial = Figure(page, "maze-swap"), Figure(page, "diversity-dial")
    Figure(page, "gap-chart").press("Reveal the held-out scores")
    swap.press("New maze")
    swap.button("Step").click()  # which also pauses it
    swap.slider("Frame").press("Home")
    dial.slide("Training mazes", "End")
    dial.root.get_by_role("button", name="Maze 5:").click()
    dial.settled()
    dial.slider("Frame").press("Home")
    for _ in range(3):
        dial.button("Step").click()
    link = dial.text("Link")
    expect(page).to_have_url(re.compile("diversity-dial.pick=5"))
    assert page.evaluate("history.length") == entries
    assert "diversity-dial" in dial.text("Embed")

    again = state(visit(link))
    assert again.locator("html").get_attribute("data-theme") == "dark"
    for name in EPISODES:
        before, after = Figure(page, name), Figure(again, name)
        assert after.settled() == before.settled()
        assert after.root.locator(".body").inner_text() == before.root.locator(".body").inner_text()
        assert after.frame == before.frame
    assert again.context.cookies() == []


def test_bad_parameters_fall_back_with_a_note(host, visit):
    bad = "n=99999&budget=<img src=x onerror=alert(1)>&seed=-1&theme=pink"
    bad += "&hide=nope&speeed=2&utm_source=x"
    page = state(visit(f"{host.url}embed/diversity-dial.html?{bad}&memory=0"))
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
    ):
        assert named in notes
    assert "utm_source" not in notes
    assert page.locator(".notes img").count() == 0
    assert "memory=False" in dial.text("Python")


@pytest.mark.parametrize("sandbox", ["", 'sandbox="allow-scripts"'])
def test_an_embed_is_a_good_guest(host, visit, sandbox):
    address = f"{host.url}embed/diversity-dial.html?n=16&prose=0&theme=dark&hide=budget,share"
    frame_tag = f'<iframe title=figure {sandbox} src="{address}" width=750 height=450></iframe>'
    page = visit(
        host.foreign_page(f"{LISTEN}<input autofocus><div style='height:5000px'></div>{frame_tag}")
    )
    frame = page.frames[1]
    entries = page.evaluate("history.length")
    page.wait_for_timeout(500)
    assert host.sent("assets/") == 0, "Python starts only in view"
    page.evaluate("scrollTo(0, 4700)")
    scrolled = page.evaluate("scrollY")
    dial = Figure(state(frame), "diversity-dial")
    expect(dial.status).to_contain_text("With 16 training mazes")
    assert page.evaluate("[document.activeElement.tagName, scrollY]") == ["INPUT", scrolled]
    expect(frame.get_by_text("The good case")).to_be_hidden()
    expect(frame.get_by_text("Embed", exact=True)).to_be_hidden()

    # A drag that is let go outside the frame ends there.
    box = dial.slider("Training mazes").bounding_box()
    y = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + 100, y)
    page.mouse.down()
    page.mouse.move(1100, y, steps=5)
    page.mouse.up()
    page.mouse.move(box["x"] + 50, y, steps=5)
    assert dial.settled().startswith("With 1024 ")

    first_height = page.evaluate("heights.at(-1)")
    dial.drawer("How this works")
    expect(dial.slider("Step budget")).to_be_hidden()
    page.wait_for_function(f"heights.at(-1) > {first_height}")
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


@pytest.mark.parametrize("name", CATALOGUE.names)
def test_an_embed_is_usable_at_750_by_450(host, visit, name):
    host.faults["assets/"] = "hold"
    page = visit(f"{host.url}embed/{name}.html", viewport={"width": 750, "height": 450})
    figure = Figure(page, name)
    expect(figure.status).to_be_in_viewport(ratio=1)
    controls = figure.root.locator(".body").locator("button, input").filter(visible=True)
    expect(controls.first).to_be_in_viewport(ratio=1)
    pictures = figure.root.locator(".board, .plot, .doors svg").filter(visible=True)
    expect(pictures.first).to_be_in_viewport(ratio=0.9)
    assert page.evaluate("document.documentElement.scrollWidth") <= 750


def test_a_figure_fills_a_projector(host, visit):
    host.faults["assets/"] = "hold"
    page = visit(host.url, viewport={"width": 1920, "height": 1080})
    for name in EPISODES:
        figure = Figure(page, name)
        figure.button("Full screen").click()
        assert figure.root.bounding_box() == {"x": 0, "y": 0, "width": 1920, "height": 1080}
        assert figure.status.evaluate("p => parseFloat(getComputedStyle(p).fontSize)") >= 32
        expect(figure.status).to_be_in_viewport(ratio=1)
        expect(figure.root.locator(".board:visible, .plot:visible").last).to_be_in_viewport(
            ratio=0.99
        )
        expect(figure.root.locator(".body button:visible").last).to_be_in_viewport(ratio=0.99)
        page.keyboard.press("Escape")
        expect(figure.button("Full screen")).to_be_focused()
