"""Explore and Pin, with Python in the browser and on the server."""

import pytest
from playwright.sync_api import expect

import mazegap
from tests.browser.driving import Figure, state

PLOT = """() => {
  const plot = [...Bokeh.documents.at(-1).all_models].findLast((model) => model.type === "Plot");
  const { items } = plot.below.find((model) => model.type === "Legend");
  const means = (item) => [...item.renderers.at(-1).data_source.data.y];
  const lines = items.map((item) => [item.label.value, means(item)]);
  return { background: plot.background_fill_color, lines: Object.fromEntries(lines) };
}"""


# Where on the screen the last dot of a line is.
DOT = """(label) => {
  const plot = [...Bokeh.documents.at(-1).all_models].findLast((model) => model.type === "Plot");
  const { items } = plot.below.find((model) => model.type === "Legend");
  const { renderers } = items.find((item) => item.label.value === label);
  const { x, y } = renderers.at(-1).data_source.data;
  const { frame, canvas_view } = Bokeh.index.find_one(plot);
  const { left, top } = canvas_view.el.getBoundingClientRect();
  return [left + frame.x_scale.compute(x.at(-1)), top + frame.y_scale.compute(y.at(-1))];
}"""


@pytest.mark.parametrize("where", [pytest.param("host", marks=pytest.mark.smoke), "server"])
def test_explore_and_pin_on_a_phone(where, request, visit):
    url = request.getfixturevalue(where).url
    url += "embed/gap-chart.html?" if where == "host" else "?episode=gap-chart&"
    phone = {"viewport": {"width": 375, "height": 667}, "has_touch": True}
    page = state(visit(f"{url}seed=5&runs=2", **phone))
    chart = Figure(page, "gap-chart")
    chart.settled()
    chart.drawer("More")
    chart.button("Explore the chart").click()
    canvas = chart.root.locator(".bokeh canvas").first
    expect(canvas).to_be_visible()
    assert canvas.bounding_box()["width"] > 300

    def unseen(column="unseen", **settings):
        return [row[column] for row in mazegap.experiment("gap-chart", runs=2, **settings).rows]

    def shows(lines):
        is_drawn = f"([label, ys]) => String(({PLOT})().lines[label]) === String(ys)"
        has = f"lines => Object.entries(lines).every({is_drawn})"
        page.wait_for_function(has, arg=lines)
        assert page.evaluate("document.documentElement.scrollWidth") == 375

    pinned = unseen(seed=5)
    shows({"Unseen": pinned})
    page.touchscreen.tap(*page.evaluate(DOT, "Unseen"))
    tip = page.locator(".bk-tooltip-content", has_text=f"{100 * pinned[-1]:.1f}%")
    expect(tip.first).to_be_visible()

    chart.button("Pin").click()
    chart.drawer("More")
    chart.select("Vary", "Goals only")
    chart.close_drawer()
    kept = {"Unseen": unseen(seed=5, vary="goals"), "Pinned: Both": pinned}
    shows(kept)
    room = chart.root.locator(".bokeh").bounding_box()
    for entry in (each.bounding_box() for each in chart.root.locator(".bk-item").all()):
        assert entry["x"] + entry["width"] <= room["x"] + room["width"], "the legend is cut off"
        assert entry["y"] + entry["height"] <= room["y"] + room["height"], "the legend is cut off"
    expect(chart.root.locator(".bk-item").last).to_be_visible()
    if where == "server":  # where Python is quick to come back
        page.reload()
        expect(canvas).to_be_visible()
        shows(kept)
    chart.drawer("More")
    chart.choose("Perfect routes")  # and the pin does not go on counting what was solved
    shows({"Pinned: Both": unseen("perfect", seed=5)})
    chart.close_drawer()

    light = page.evaluate(PLOT)["background"]
    page.emulate_media(color_scheme="dark")
    page.wait_for_function(f"({PLOT})().background !== '{light}'")
    chart.button("Close").click()
    expect(canvas).to_have_count(0)
    expect(chart.root.locator(".plot").filter(visible=True).first).to_be_visible()
