"""Explore and Pin, with Python in the browser and on the server."""

import pytest
from playwright.sync_api import expect

import sim
from tests.browser.driving import Figure, state

PLOT = """() => {
  const plot = [...Bokeh.documents.at(-1).all_models].findLast((model) => model.type === "Plot");
  const { items } = plot.below.find((model) => model.type === "Legend");
  const means = (item) => [...item.renderers.at(-1).data_source.data.y];
  const lines = items.map((item) => [item.label.value, means(item)]);
  return { background: plot.background_fill_color, lines: Object.fromEntries(lines) };
}"""


@pytest.mark.parametrize("where", ["host", "server"])
def test_explore_and_pin(where, request, visit):
    url = request.getfixturevalue(where).url
    url += "embed/gap-chart.html?" if where == "host" else "?episode=gap-chart&"
    page = state(visit(f"{url}seed=5&runs=2"))
    chart = Figure(page, "gap-chart")
    chart.settled()
    chart.button("Explore").first.click()
    canvas = chart.root.locator(".bokeh canvas").first
    expect(canvas).to_be_visible()
    assert canvas.bounding_box()["width"] > 300

    def unseen(**settings):
        return [row["unseen"] for row in sim.experiment("gap-chart", **settings).rows]

    pinned = unseen(seed=5, runs=2)
    (label,) = (label for label, ys in page.evaluate(PLOT)["lines"].items() if ys == pinned)
    chart.button("Pin").click()
    chart.press("Run with new mazes")
    plot = page.evaluate(PLOT)
    assert plot["lines"][f"{label}: seed 5"] == pinned
    assert plot["lines"][label] == unseen(seed=6, runs=2)

    page.emulate_media(color_scheme="dark")
    page.wait_for_function(f"({PLOT})().background !== '{plot['background']}'")
    chart.button("Close").click()
    expect(canvas).to_have_count(0)
    expect(chart.root.locator(".plot").filter(visible=True).first).to_be_visible()
