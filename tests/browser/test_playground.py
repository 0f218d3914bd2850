"""The Playground, as a reader works it."""

import re

import pytest
from playwright.sync_api import expect

import mazegap
from tests.browser.driving import NO_PYTHON, Figure, state

SMALL_PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}


class Playground(Figure):
    def __init__(self, page):
        super().__init__(page, "playground")
        self.main = self.root.locator(".controls .primary")

    def becomes(self, mode):
        expect(self.root).to_have_attribute("data-run", mode, timeout=90_000)
        expect(self.root).not_to_have_class(re.compile("outdated"))

    @property
    def values(self):
        return self.root.evaluate("root => root.figure.values")

    @property
    def arrows(self):
        paths = self.root.locator("[data-side=new] [data-cells] path")
        return paths.evaluate_all("paths => paths.map((path) => path.getAttribute('d'))")


def test_it_trains_and_answers_a_preset_on_a_phone_without_python(visit, host):
    page = visit(f"{host.url}playground.html", NO_PYTHON, **SMALL_PHONE)
    figure = Playground(page)
    box = figure.root.bounding_box()
    assert box["y"] + box["height"] <= 667
    untrained = figure.arrows
    figure.main.click()
    expect(figure.root.locator(".score b").first).not_to_have_text("0%")
    figure.main.click()
    figure.becomes("paused")
    assert f"after {figure.frame * 10_000:,} steps" in figure.status.inner_text()
    assert figure.arrows != untrained
    figure.slider("Frame").press("Home")
    assert figure.arrows == untrained
    figure.slider("Frame").press("End")
    expect(figure.status).to_contain_text("It overfits")
    figure.root.locator("[data-side=new]").tap()
    expect(figure.status).to_contain_text("needs Python")
    expect(figure.root.locator(".plot")).to_be_visible()

    figure.press("Goal in a corner")
    figure.slider("Your guess").press("End")
    figure.main.click()
    assert "It runs to the corner" in figure.settled()
    expect(figure.root.locator(".reply")).to_contain_text("You guessed 100%")


@pytest.mark.parametrize("where", [pytest.param("site", marks=pytest.mark.smoke), "server"])
def test_what_was_reached_by_pausing_and_going_on_is_what_its_link_and_python_give(
    visit, request, where
):
    address = (
        f"{request.getfixturevalue('host').url}playground.html?"
        if where == "site"
        else f"{request.getfixturevalue('server').url}?page=playground&"
    )
    page = state(visit(f"{address}seed=5&steps=30000&hidden=16", reduced_motion="reduce"))
    figure = Playground(page)
    figure.becomes("done")
    figure.main.click()  # Train longer
    expect(figure.root.locator("[data-act=seek]")).to_have_attribute("max", "6")
    figure.slider("Steps").press("End")
    figure.becomes("training")
    figure.main.click()  # Pause
    figure.becomes("paused")
    expect(figure.root).to_have_class(re.compile("stopped"))

    # Back to the first checkpoint, and inside it by keyboard.
    figure.slider("Frame").press("Home")
    expect(figure.status).to_contain_text("After 0 steps it has not learned")
    figure.root.locator("[data-side=training]").press("ArrowDown")
    expect(figure.root.locator(".inside")).to_contain_text("At row")
    figure.slider("Steps").press("Home")
    figure.becomes("done")
    figure.root.get_by_role("radio", name="3×3").check()
    expect(figure.root.locator(".plot")).to_contain_text("view 5×5")
    figure.becomes("done")
    figure.slider("Frame").press("ArrowLeft")
    figure.button("Final exam").click()
    expect(figure.status).to_contain_text("500 test mazes")

    chosen = {key: figure.values[key] for key in ("seed", "steps", "view", "hidden", "earlier")}
    assert (figure.values["at"], chosen["steps"]) == ("20000", "30000")
    twin = mazegap.Playground(**chosen, at=20_000, exam=True)
    assert figure.text("CSV") == twin.table().to_csv()
    assert figure.status.inner_text() == twin.picture()["answer"]
    assert "at=20000" in figure.text("Link")

    figure.press("Your own maze")
    figure.root.locator(".canvas").press("Space")
    figure.settled()
    figure.button("Train in it").click()
    figure.becomes("done")
    assert (figure.values["view"], figure.values["n"]) == ("3", "5")
    assert figure.values["own"].startswith("1.13.13.")
