"""What every figure can count on from the page and the server."""

from playwright.sync_api import expect

from tests.browser.driving import Figure, state
from tests.browser.hosts import PanelServer


def test_server_visitors_share_no_state(server, visit):
    first, second = (Figure(state(visit(server.url + "?race.stage=1")), "race") for _ in range(2))
    first.press("New race")
    assert first.press("New race").startswith("Race 3:")
    assert second.press("New race").startswith("Race 2:")
    assert first.settled().startswith("Race 3:")


def test_the_server_shows_one_episode(server, visit):
    page = state(visit(server.url + "?episode=race&draw=4"))
    assert page.locator("section").count() == 1
    assert Figure(page, "race").settled().startswith("Race 4:")
    page = state(visit(server.url + "?episode=nope"))
    expect(page.locator("#page-notes")).to_contain_text("episode must be one of")


def test_one_episodes_file_can_be_served(visit):
    alone = PanelServer("episodes/race.py")
    try:
        assert (
            Figure(state(visit(alone.url + "?stage=1")), "race")
            .press("New race")
            .startswith("Race 2:")
        )
    finally:
        alone.close()


def test_a_stage_hides_the_answer_except_from_links_and_print(server, visit):
    page = state(visit(server.url))
    chart, answer = Figure(page, "gap-chart"), page.locator("#gap-chart .callout").first
    question = chart.settled()
    expect(answer).to_be_hidden()

    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    expect(answer).to_be_visible()
    assert (sentence := chart.status.inner_text()) != question
    page.emulate_media(media="screen")
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert chart.settled() == question

    chart.section.get_by_role("button", name="Skip ahead to the answer").click()
    expect(answer).to_be_visible()
    assert chart.settled() == sentence
    linked = state(visit(server.url + "?gap-chart.runs=10"))
    assert Figure(linked, "gap-chart").settled() == sentence
    expect(linked.locator("#race .callout").first).to_be_hidden()


def test_a_stopped_figure_keeps_its_table_and_can_go_on(server, visit):
    address = server.url + "?episode=gap-chart&seed=4321&learner=network&runs=50"
    chart = Figure(state(visit(address)), "gap-chart")
    chart.drawer("Table")
    expect(chart.root.locator("td").first).to_be_attached()
    chart.button("Stop").click()
    expect(chart.status).to_have_text("Stopped before the end.")
    expect(chart.root.locator("td").first).to_be_visible()
    progress = chart.root.locator(".work progress")
    before = progress.evaluate("bar => bar.value")
    chart.button("Continue").click()
    chart.root.page.wait_for_function(f"document.querySelector('.work progress').value > {before}")


def test_a_download_in_a_frame_says_what_to_do_if_it_is_blocked(host, visit):
    host.faults["assets/"] = "hold"
    tag = f'<iframe sandbox=allow-scripts src="{host.url}embed/race.html" height=600></iframe>'
    page = visit(host.foreign_page(tag))
    race = Figure(page.frames[1], "race")
    race.drawer("CSV").get_by_role("button", name="Download").click()
    expect(race.root.get_by_text("this course page blocks downloads")).to_be_in_viewport()
    page.problems[:] = [line for line in page.problems if "Download is disallowed" not in line]
