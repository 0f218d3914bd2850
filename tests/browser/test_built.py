"""Results made at build time: they play before Python, and equal what Python computes live."""

import json
import re

import pytest
from playwright.sync_api import expect

from episodes import CATALOGUE
from tests.browser.driving import Figure, state

# Every figure, in few runs. tests/sim/agents/test_everywhere.py has every learner.
LIVE = {
    "index.html": [
        ("home-field", {"learner": "q-learning"}),
        ("maze-swap", {"batch": 1}),
        ("diversity-dial", {"n": 1024, "vary": "goals"}),
        ("race", {"final": 1, "batch": 1}),
        *(
            ("gap-chart", {"learner": each, "runs": 1})
            for each in ("votes", "reinforce", "network")
        ),
    ],
    "labs.html": [(lab, {"runs": 10 if lab == "doors" else 1}) for lab in CATALOGUE.labs],
}
# Changes settings as a control does, since no one control goes straight to each of those.
SET = "(root, values) => root.figure.change(values, { plays: false })"


def without_built_results(route):
    def strip(match):
        config = json.loads(match[2])
        archives = config["site"]["files"]["archives"]
        archives[:] = [file for file in archives if "built-" not in file["url"]]
        config["site"]["pictures"] = {}
        return match[1] + json.dumps(config)

    response = route.fetch()
    body = re.sub(r'(id="config"[^>]*>)(.*?)(?=</script>)', strip, response.text(), count=1)
    route.fulfill(response=response, body=body)


def shown(page, name, settings):
    figure = Figure(page, name)
    figure.root.scroll_into_view_if_needed()
    figure.root.evaluate(SET, {key: str(value) for key, value in settings.items()})
    figure.settled()
    expect(figure.root.locator("[data-failure]")).to_be_hidden()
    csv, source = (
        figure.root.locator(part).text_content() for part in ("[data-text=csv]", "[data-source]")
    )
    return csv, "built" if "when the site was built" in source else "live"


def native_csv(figure, name):
    values = figure.root.evaluate("root => root.figure.values")
    return CATALOGUE.viewer(name)(**values).table().to_csv()


@pytest.mark.parametrize("path", ["index.html", pytest.param("labs.html", marks=pytest.mark.smoke)])
def test_live_results_equal_the_built_ones_and_the_commands(host, visit, path):
    built = state(visit(host.url + path, reduced_motion="reduce"))
    live = visit("about:blank", reduced_motion="reduce")
    live.route("**/*.html", without_built_results)
    live.goto(host.url + path)
    state(live)
    for name, settings in LIVE[path]:
        csv, source = shown(live, name, settings)
        assert (csv, source) == (native_csv(Figure(live, name), name), "live"), name
        if len(settings) == 1:
            assert shown(built, name, settings) == (csv, "built"), name

    name = LIVE[path][2][0]
    figure = Figure(built, name)
    figure.root.locator("[data-control=seed]").first.dispatch_event("click")
    assert shown(built, name, {"stage": 7})[1] == "live", "new mazes are never built in"


def test_the_default_path_plays_with_no_python(host, visit):
    host.faults["worker"] = "missing"
    page = state(visit(host.url, reduced_motion="reduce"), "failed")
    page.problems.clear()
    for name in CATALOGUE.episodes:
        figure = Figure(page, name)
        steps = {each.step: each for each in CATALOGUE.viewer(name).at_each_step({})}
        first = next(iter(steps.values()))
        lasts = [group[-1] for group in first.default_path()]
        for change in (*({"step": step} for step in steps), *lasts):
            start = steps[change.get("step", first.step)]
            viewer = start.clone(**start.values | change)
            viewer.run()
            figure.root.evaluate(SET, viewer.values | {"stage": "7"})
            assert figure.settled() == viewer.picture()["answer"]
            assert figure.root.locator("[data-text=csv]").text_content() == viewer.table().to_csv()

        figure.root.evaluate(SET, {"seed": "2"})
        expect(figure.status).to_have_text("No result for these settings.")


def test_the_dial_plays_while_python_is_on_its_way(host, visit):
    host.compress = True
    host.faults |= {"pictures-": None, "assets/": "hold"}
    dial = Figure(visit(host.url), "diversity-dial")
    dial.settled()
    assert host.sent() < 200_000  # the first touch fetches the later steps' pictures too
    dial.press("Train it")
    assert dial.slide("Training mazes", "End").startswith("With 1,024 ")
    dial.root.get_by_role("button", name="Maze 5:").click()
    expect(dial.status).to_contain_text("need Python")
