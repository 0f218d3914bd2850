"""Viewers inside a user's own Panel app: docs/examples/panel_app.py, served as the docs say."""

import pytest
from playwright.sync_api import expect

import sim
from tests.browser.hosts import PanelServer

EVERY_EPISODE = """
import panel as pn
from episodes import CATALOGUE
pn.extension(theme="dark")
host = pn.pane.HTML("<button>Mine</button><p class='aside row'>My words</p>")
column = pn.Column(host, *map(CATALOGUE.figure, CATALOGUE.episodes), styles={"color": "white"})
column.servable()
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
        return sim.experiment("diversity-dial", seed=7, **settings)

    slider.press("End")
    expect(dial).to_have_attribute("aria-valuetext", "1024")
    expect(csv_of(left)).to_have_text(expected(n=1024).to_csv())

    dial.press("Home")
    expect(slider).to_have_attribute("aria-valuenow", "1.0")
    (row,) = expected(n=1).rows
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
        expect(figure.locator(".board, .plot").filter(visible=True).first).to_be_visible()
        expect(figure).to_have_css("background-color", "rgb(28, 32, 43)")  # the dark card
    expect(page.get_by_text("My words")).to_have_css("display", "block")
    expect(page.get_by_role("button", name="Mine")).to_have_css("font-weight", "400")

    home = figures.first
    home.get_by_role("button", name="Step", exact=True).click()
    expect(home.get_by_role("slider", name="Frame")).to_have_value("1")
    before = csv_of(home).text_content()
    home.get_by_role("button", name="Your own maze").click()
    home.get_by_text("Import or save as text").click()
    home.locator("textarea").first.fill("S..G")
    home.get_by_role("button", name="Import this text").click()
    expect(csv_of(home)).not_to_have_text(before)
    expect(csv_of(home)).to_have_text(
        sim.experiment("home-field", maze=sim.read_maze("S..G")).to_csv()
    )
    home.get_by_text("Image", exact=True).click()
    with page.expect_download() as download:
        home.get_by_role("button", name="Download PNG").click()
    assert download.value.path().read_bytes().startswith(b"\x89PNG")

    chart = figures.nth(3)
    chart.locator("[data-to-stage]").filter(visible=True).first.click()
    chart.get_by_role("button", name="Explore").first.click()
    expect(chart.locator(".bokeh canvas").first).to_be_visible()
