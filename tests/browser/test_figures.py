"""What every figure can count on from the page and the server."""

import re

import pytest
from playwright.sync_api import expect

from episodes import CATALOGUE
from tests.browser.driving import EPISODES, NO_PYTHON, Figure, state
from tests.browser.hosts import PanelServer


def shows_race(figure, number):
    figure.settled()
    expect(figure.root.locator(".maze .heading")).to_have_text(f"Race {number}")


def test_server_visitors_share_no_state(server, visit):
    address = server.url + "?episode=race&stage=1"
    first, second = (Figure(state(visit(address)), "race") for _ in range(2))
    first.press("New race")
    first.press("New race")
    second.press("New race")
    shows_race(second, 2)
    shows_race(first, 3)


def test_the_server_shows_one_episode(server, visit):
    page = state(visit(server.url + "?episode=race&draw=4"))
    assert page.locator("section").count() == 1
    shows_race(Figure(page, "race"), 4)
    page = visit(server.url + "?episode=nope")
    expect(page.locator("#page-notes")).to_contain_text("episode must be one of")


def test_one_episodes_file_can_be_served(visit):
    alone = PanelServer("episodes/race.py")
    try:
        race = Figure(state(visit(alone.url + "?stage=1")), "race")
        race.press("New race")
        shows_race(race, 2)
    finally:
        alone.close()


def test_the_prose_keeps_the_answer_back_except_from_links_and_those_who_skip(host, visit):
    page = visit(host.url, NO_PYTHON)
    chart, answer = Figure(page, "gap-chart"), page.locator("#gap-chart .callout").first
    invitation = chart.settled()
    expect(answer).to_be_hidden()
    chart.section.get_by_role("button", name="Skip ahead to the answer").click()
    expect(answer).to_be_visible()
    assert (sentence := chart.settled()) != invitation

    page.goto(host.url + "?gap-chart.runs=10")
    assert chart.settled() == sentence
    expect(answer).to_be_visible()
    expect(page.locator("#race .callout").first).to_be_hidden()


@pytest.mark.parametrize("medium", ["print", "no scripts"])
def test_paper_and_a_page_without_scripts_tell_every_step(host, visit, medium):
    page = visit(host.url, NO_PYTHON, java_script_enabled=medium == "print")
    chart = Figure(page, "gap-chart")
    if medium == "print":
        invitation = chart.settled()
        expect(chart.root.locator(".outline")).to_be_hidden()
        page.evaluate("dispatchEvent(new Event('beforeprint'))")
        page.emulate_media(media="print")
    for name in EPISODES:
        figure, steps = Figure(page, name), CATALOGUE.viewer(name).STEPS
        lines = figure.root.locator(".outline li:visible").all_inner_texts()
        assert len(lines) == len(steps), name
        assert all(re.fullmatch(r"(?s).+\?\s.+[.!?]", line) for line in lines), lines
        expect(figure.section.locator(".callout").first).to_be_visible()
    expect(page.locator("#maze-swap .outline")).to_contain_text("It solves 2 of 100 new mazes.")
    expect(chart.status).to_contain_text("unseen")
    expect(chart.root.locator("text:visible", has_text="Unseen")).to_have_count(1)
    if medium == "print":
        page.emulate_media(media="screen")
        page.evaluate("dispatchEvent(new Event('afterprint'))")
        assert (chart.settled(), chart.phase) == (invitation, "asking")


@pytest.mark.parametrize("size", [(375, 667), (750, 450)], ids=["phone", "embed"])
def test_a_drawer_opens_in_view_and_keeps_the_table_until_the_answer(host, visit, size):
    viewport = {"width": size[0], "height": size[1]}
    page = visit(f"{host.url}embed/gap-chart.html", NO_PYTHON, viewport=viewport)
    chart = Figure(page, "gap-chart")
    for name in ("More", "How this works", "Share"):
        expect(chart.drawer(name).locator(".drawer")).to_be_in_viewport(ratio=1)
        expect(chart.root.locator(".drawer:visible")).to_have_count(1)
    for name in ("Table", "CSV", "Image"):
        assert chart.drawer(name).inner_text().startswith("This gives the answer away")
        assert not re.search(r"\d", chart.drawer(name).inner_text())
    assert page.evaluate("scrollY") == 0
    page.keyboard.press("Escape")
    chart.press("Reveal the held-out scores")
    expect(chart.drawer("Table").get_by_role("row").nth(1)).to_be_in_viewport()


def test_a_stopped_figure_keeps_its_table_and_can_go_on(server, visit):
    address = server.url + "?episode=gap-chart&seed=4321&learner=network&runs=50"
    chart = Figure(state(visit(address)), "gap-chart")
    expect(chart.root.locator("td").first).to_be_attached()
    chart.button("Stop").click()
    expect(chart.status).to_have_text("Stopped before the end.")
    expect(chart.drawer("Table").locator("td").first).to_be_visible()
    chart.close_drawer()
    progress = chart.root.locator(".work progress")
    before = progress.evaluate("bar => bar.value")
    chart.button("Continue").click()
    chart.root.page.wait_for_function(f"document.querySelector('.work progress').value > {before}")


def test_a_download_in_a_frame_says_what_to_do_if_it_is_blocked(host, visit):
    host.faults["assets/"] = "hold"
    address = f"{host.url}embed/race.html?stage=1"
    tag = f'<iframe sandbox=allow-scripts src="{address}" height=600></iframe>'
    page = visit(host.foreign_page(tag))
    race = Figure(page.frames[1], "race")
    race.drawer("CSV").get_by_role("button", name="Download").click()
    expect(race.root.get_by_text("this course page blocks downloads")).to_be_in_viewport()
    page.problems[:] = [line for line in page.problems if "Download is disallowed" not in line]
