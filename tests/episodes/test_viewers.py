"""The Viewers as a user's own code meets them, without a browser."""

import subprocess
import sys
from xml.etree import ElementTree

import panel as pn
import pytest
from bokeh.embed import json_item
from bokeh.plotting import figure as BokehFigure

import mazegap
from episodes import CATALOGUE
from mazegap import DiversityDial, GapChart, HomeField, Race
from sim.experiments import runner

every_figure = pytest.mark.parametrize("name", CATALOGUE.names)


def quick(name):
    viewer = CATALOGUE.viewer(name)
    return viewer(**{"runs": 1} if "runs" in viewer.declared else {})


def test_every_figure_is_a_public_viewer():
    for name in CATALOGUE.class_names.values():
        assert issubclass(getattr(mazegap, name), pn.viewable.Viewer)


def test_a_command_that_draws_nothing_imports_no_panel():
    program = (
        "import sys; from episodes.__main__ import main; sys.argv[1:] = ['experiment', 'race'];"
        "main(); sys.exit('panel' in sys.modules or 'bokeh' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True, capture_output=True)


@every_figure
def test_each_setting_is_a_parameter(name):
    viewer = CATALOGUE.viewer(name)
    for key, setting in viewer.declared.items():
        parameter = viewer.param[key]
        assert (parameter.default, parameter.label) == (setting.default, setting.label)
        assert parameter.doc == setting.help
        if setting.kind in ("whole", "number"):
            assert parameter.bounds == (setting.low, setting.high)
        if setting.kind == "choice":
            assert list(parameter.objects) == list(setting.options)
    own = {name for name in dir(viewer.__base__) if not name.startswith("_")}
    assert not own & viewer.declared.keys(), "a setting hides one of the Viewer's own names"


@every_figure
def test_a_figure_runs_plots_and_draws_its_slide(name):
    figure = quick(name)
    assert figure.result is None
    table = figure.run()
    assert table is figure.result
    assert table.to_csv() == mazegap.experiment(name, **table.settings).to_csv()
    plot = figure.plot()
    assert isinstance(plot, BokehFigure)
    assert any(len(each.data_source.data["y"]) for each in plot.renderers)
    json_item(plot)
    picture, image = figure.picture(), figure.image("Title")
    assert picture["answer"][:20] in "".join(ElementTree.fromstring(image).itertext())
    assert "var(" not in image


@every_figure
def test_every_partial_result_draws(name):
    figure = quick(name)
    figure.run()
    job, measured = figure.job, figure.job.measured
    order = list(dict.fromkeys([*figure.on_screen(figure.settings), *job.cases]))
    for count in {*range(1, min(len(order), 6)), len(order) // 2}:
        job.measured = {case: measured[case] for case in order[:count] if case in measured}
        figure.outcome = job.result()
        for step in figure.STEPS if figure.outcome else ():
            assert step.needs or figure.scene(step=step.name).answer


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"n": 2000}, "n must be a whole number from 1 to 1024, not 2000."),
        ({"budget": float("nan")}, "budget must be a number from 1 to 12"),
        ({"senses": "smell"}, "senses must be one of local, position, not 'smell'."),
        ({"speed": 2}, "There is no setting 'speed'"),
    ],
)
def test_a_bad_value_is_refused_by_name(settings, message):
    with pytest.raises(ValueError, match=message):
        DiversityDial(**settings)


def test_the_result_follows_the_settings_and_is_read_only():
    dial, heard = DiversityDial(n=16, seed=7), []
    dial.param.watch(lambda event: heard.append(event.new and event.new.rows[0]["n"]), "result")
    size = dial.param.result.rx.pipe(lambda table: table and table.rows[0]["n"])
    first = dial.run()
    dial.pick = 2
    assert dial.result is first, "a setting of the view alone runs nothing"
    with pytest.raises(ValueError, match="from 1 to 1024"):
        dial.n = 0
    dial.n = 4
    assert size.rx.value is None
    dial.run()
    assert (heard, size.rx.value) == ([16, None, 4], 4)
    with pytest.raises(TypeError, match="Read-only"):
        dial.result = first
    assert DiversityDial().n == 1


def test_a_maze_can_be_given_as_a_maze():
    assert HomeField(maze=mazegap.read_maze("S..G")).run().rows[0]["steps"] == 3


def test_a_bad_value_in_a_link_falls_back_alone():
    race = Race()
    notes = race.take({"draw": "501", "third": "1"})
    assert (race.draw, race.third) == (1, True)
    assert notes == {
        "draw": "In the link, draw must be a whole number from 1 to 500, not '501'. Using 1."
    }


def test_a_value_between_a_labs_stops_is_moved_with_a_note():
    notes = mazegap.Remedies().take({"n": "48"})
    assert notes == {"n": "In the link, n has no result at 48. Using 64."}


def turn(component, **edits):
    component.turn = {"number": component.state["turn"] + 1, "edits": edits, "work": True}
    return component.state


def test_long_work_comes_in_turns_and_new_settings_drop_it(monkeypatch):
    monkeypatch.setattr("app.ui.component.SLICE", 0)
    chart = GapChart(seed=881)
    component = chart.in_page()
    assert turn(component, runs="50")["working"]
    assert all(turn(component)["working"] for _ in range(4))
    assert chart.result is None
    turn(component, runs="1")
    while turn(component)["working"]:
        pass
    assert component.picture["regions"]["csv"] == GapChart(seed=881, runs=1).table().to_csv()
    assert component.picture["finished"]


def test_a_users_result_comes_back_when_a_drag_ends_where_it_began():
    dial = DiversityDial(n=2)
    component = dial.__panel__()
    dial.n = 3
    component.turn = {"number": 1, "edits": {"n": "2"}, "work": False}
    while component.state["working"]:
        turn(component)
    assert dial.result.rows[0]["n"] == 2


def test_an_exception_reaches_the_page_and_the_figure_recovers(monkeypatch):
    race = Race()
    race.run()
    component = race.in_page()
    with monkeypatch.context() as patch:
        patch.setattr(Race, "scene", lambda *_: 1 / 0)
        assert turn(component)["error"].startswith("ZeroDivisionError")
    assert turn(component)["error"] is None
    assert component.picture["answer"] == race.picture()["answer"]


def test_points_stream_into_an_explored_plot_and_a_pin_keeps_them(monkeypatch):
    monkeypatch.setattr("app.ui.component.SLICE", 0)
    monkeypatch.setattr("app.ui.component.REDRAW", 0)
    chart = GapChart(seed=882, runs=2)
    component = chart.in_page()
    component.explored = {"pins": [], "dark": False}
    while not component.plot:
        turn(component)
    plot, streamed = component.plot.object, []
    monkeypatch.setattr(
        "bokeh.models.ColumnDataSource.stream",
        lambda source, new: (streamed.append(new), source._stream(new)),
    )
    while turn(component)["working"]:
        pass
    assert component.plot.object is plot
    assert len(streamed) >= 10

    def curves():
        items = component.plot.object.legend[0].items
        return {
            item.label.value: [r.data_source.data["y"] for r in item.renderers] for item in items
        }

    unseen = [row["unseen"] for row in chart.result.rows]
    label = next(label for label, layers in curves().items() if layers[-1] == unseen)
    runs = curves()[label][1]
    assert [(a + b) / 2 for a, b in zip(runs[:6], runs[6:], strict=True)] == pytest.approx(unseen)

    component.explored = {"pins": [chart.drawn_values], "dark": False}
    chart.runs = 1
    chart.run()
    assert curves()["Pinned: Runs 2"][-1] == unseen
    assert curves()[label][-1] == [row["unseen"] for row in chart.result.rows] != unseen

    chart.vary = "walls"
    chart.run()
    assert curves()["Pinned: Runs 2, Both"][-1] == unseen, (
        "a pin outlives a change of what is varied"
    )
    chart.param.update(step="gap", measure="perfect")
    chart.run()
    perfect = [row["perfect"] for row in mazegap.experiment("gap-chart", seed=882, runs=2).rows]
    assert curves()["Pinned: Runs 2, Both"][-1] == perfect, "and counts what the axis counts"


def test_a_setting_follows_a_widget_an_expression_and_a_bound_function():
    slider = pn.widgets.IntSlider(value=4, start=1, end=64)
    references = slider, slider.param.value, slider.rx() * 2, pn.bind(lambda n: n + 1, slider)
    dials = [DiversityDial(n=reference) for reference in references]
    assert [dial.n for dial in dials] == [4, 4, 8, 5]
    turn(dials[0].in_page(), n="2")  # the reader drags its own dial, which ends no link
    slider.value = 16
    assert [dial.run().rows[0]["n"] for dial in dials] == [16, 16, 32, 17]
    later = DiversityDial()
    later.n = slider
    slider.value = 3
    assert later.n == 3


def test_layout_reaches_the_component_and_a_clone_is_independent():
    dial = DiversityDial(n=16, width=500, margin=(1, 2))
    component = dial.__panel__()
    assert (component.width, component.margin, component.sizing_mode) == (500, (1, 2), None)
    dial.param.update(width=None, sizing_mode="stretch_both")
    assert (component.width, component.sizing_mode) == (None, "stretch_both")
    twin = dial.clone(seed=7)
    twin.n = 2
    assert (twin.seed, twin.margin, dial.n, dial.seed) == (7, (1, 2), 16, 1)
    assert DiversityDial().__panel__().sizing_mode == "stretch_width"


def test_a_program_that_sets_a_setting_gets_its_step_and_the_other_way_round():
    race = Race(final=True)
    assert (race.step, race.stage) == ("final", 7)
    race.final = False
    assert race.step == "race"
    race.step = "hundred"
    assert race.batch == 1
    assert (Race(step="you").you, Race(batch=1, stage=0).stage) == (True, 0)


def test_the_cache_is_bounded_and_forgets_the_least_used():
    cache = runner.Cache(limit=10)
    for key in "abc":
        cache.put(key, b"1234")
        cache.get("a")
    assert [key for key in "abc" if cache.get(key)] == ["a", "c"]
