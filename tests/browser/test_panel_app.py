"""Viewers inside a user's own Panel app: docs/examples/panel_app.py, served as the docs say."""

import re

import pytest
from playwright.sync_api import expect

import mazegap
from tests import pseudo
from tests.browser.hosts import PanelServer

EVERY_EPISODE = """
import panel as pn
from episodes import CATALOGUE
pn.extension(theme="dark")
host = pn.pane.HTML("<button>Mine</button><p class='aside row'>My words</p>")
column = pn.Column(host, *map(CATALOGUE.figure, CATALOGUE.episodes), styles={"color": "white"})
column.servable()
"""
LAID_OUT = f"""
import panel as pn
from mazegap import HomeField, MazeSwap, Race
narrow = HomeField(width=400, height=500)
stretched = MazeSwap(sizing_mode="stretch_both")
grow = pn.widgets.Button(name="Grow", on_click=lambda _: narrow.param.update(height=560))
translated = Race(language="{pseudo.CODE}")
box = pn.Column(stretched, width=900, height=480)
pn.Column(grow, narrow, box, translated, sizing_mode="stretch_width").servable()
"""


@pytest.fixture
def serve():
    servers = []
    yield lambda file: servers.append(PanelServer(str(file))) or servers[-1].url
    for server in servers:
        server.close()


def csv_of(figure):
    return figure.locator("[data-text=csv]")


def test_two_viewers_and_an_ordinary_slider(serve, visit):
    page = visit(address := serve("docs/examples/panel_app.py"))
    left, right = (page.locator(".figure").nth(index) for index in range(2))
    dial, slider = left.get_by_role("slider", name="Training mazes"), page.locator(".noUi-handle")

    def expected(**settings):
        return mazegap.DiversityDial(seed=7, **settings).table()

    slider.press("End")
    expect(dial).to_have_attribute("aria-valuetext", "1,024")
    expect(csv_of(left)).to_have_text(expected(n=1024).to_csv())

    dial.press("Home")
    expect(slider).to_have_attribute("aria-valuenow", "1.0")
    (row,) = mazegap.experiment("diversity-dial", seed=7, n=1).rows
    expect(page.get_by_text("Gap with 1 mazes")).to_contain_text(
        f"{row['seen'] - row['unseen']:.0%}"
    )

    expect(csv_of(right)).to_have_text(expected(n=64, senses="position").to_csv())
    right.get_by_role("slider", name="Training mazes").press("End")
    expect(csv_of(right)).to_have_text(expected(n=1024, senses="position").to_csv())
    expect(dial).to_have_attribute("aria-valuetext", "1")
    assert page.url == address


def test_every_episode_draws_itself_whole_and_leaves_its_host_alone(serve, visit, tmp_path):
    (tmp_path / "mine.py").write_text(EVERY_EPISODE)
    page = visit(serve(tmp_path / "mine.py"))
    figures = page.locator(".figure")
    expect(figures).to_have_count(5)
    for figure in figures.all():
        expect(figure.locator(".board, .plot, .cards").filter(visible=True).first).to_be_visible()
        expect(figure).to_have_css("background-color", "rgb(28, 32, 43)")  # the dark card
    expect(page.get_by_text("My words")).to_have_css("display", "block")
    expect(page.get_by_role("button", name="Mine")).to_have_css("font-weight", "400")

    home = figures.first
    home.get_by_role("button", name="Next frame").click()
    expect(home.get_by_role("slider", name="Frame")).to_have_value("1")
    before = csv_of(home).text_content()
    home.get_by_role("button", name="Run", exact=True).click()
    home.get_by_role("button", name="Your own maze").click()
    home.get_by_text("Import or save as text").click()
    home.locator("textarea").first.fill("S..G")
    home.get_by_role("button", name="Import this text").click()
    expect(csv_of(home)).not_to_have_text(before)
    expect(csv_of(home)).to_have_text(
        mazegap.HomeField(maze=mazegap.read_maze("S..G")).table().to_csv()
    )
    home.locator("summary", has_text="Share").click()
    home.get_by_role("radio", name="Image").check()
    with page.expect_download() as download:
        home.get_by_role("button", name="Download PNG").click()
    assert download.value.path().read_bytes().startswith(b"\x89PNG")

    chart = figures.nth(3)
    chart.get_by_role("button", name="Reveal the held-out scores").click()
    chart.get_by_text("More", exact=True).click()
    chart.get_by_role("button", name="Explore").first.click()
    expect(chart.locator(".bokeh canvas").first).to_be_visible()


def test_a_viewer_takes_its_size_and_its_language(serve, visit, tmp_path, pseudo_language):
    (tmp_path / "mine.py").write_text(LAID_OUT)
    page = visit(serve(tmp_path / "mine.py"))
    narrow, stretched, translated = (page.locator(".figure").nth(index) for index in range(3))
    for figure, width, height in ((narrow, 400, 500), (stretched, 890, 470)):
        expect(figure).to_have_css("width", f"{width}px")
        expect(figure).to_have_css("height", f"{height}px")
    page.get_by_role("button", name="Grow").click()
    expect(narrow).to_have_css("height", "560px")

    # Python's words and the script's, each in its own figure's language.
    translated.locator(".controls .primary").click()
    stretched.get_by_role("button", name="Run it").click()
    expect(translated).to_have_attribute("data-phase", "told")
    expect(stretched.get_by_role("button", name="Replay")).to_be_attached()
    expect(stretched.locator(".next")).to_have_text("Next: A hundred mazes")
    assert not re.search("[A-Za-z]", translated.inner_text())
    assert not re.search(
        "[A-Za-z]", translated.locator("[data-act=play]").get_attribute("aria-label")
    )
