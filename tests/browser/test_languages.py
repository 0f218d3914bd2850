"""Choosing a language, and what it costs those who don't."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser import driving
from tests.browser.hosts import PanelServer
from tests.browser.test_lesson import card, in_spanish, press_and_hear, values
from tests.escaped import escaped


def switch_to(page, code):
    page.locator(".languages summary").click()
    page.locator(f".languages [data-language={code}]").click()
    expect(page.locator("html")).to_have_attribute("lang", re.compile(f"^{code}"))


def test_the_switch_keeps_place_and_settings_and_the_offer_never_redirects(visit, host):
    host.faults[".wasm"] = "hold"
    page = visit(
        f"{host.url}?theme=dark&diversity-dial.n=16", locale="es-MX", reduced_motion="reduce"
    )
    expect(page.locator("html")).to_have_attribute("lang", "en")
    expect(page.locator(".offer:visible")).to_have_attribute("lang", "es")
    press_and_hear(page, "maze-swap")
    before = [values(page, id) for id in ("maze-swap", "diversity-dial")]
    for code in ("zh", "en"):
        switch_to(page, code)
        expect(card(page, "maze-swap")).to_be_in_viewport()
        assert [values(page, id) for id in ("maze-swap", "diversity-dial")] == before
        expect(page.locator("html")).to_have_attribute("data-theme", "dark")
        expect(page.locator(".offer:visible")).to_have_count(0)  # the reader has chosen
    page.goto(f"{host.url}slides.html#race")
    switch_to(page, "es")
    expect(card(page, "race")).to_be_visible()


def test_a_header_link_a_reload_and_the_switch_keep_the_guesses_and_the_run_in_the_fog(visit, host):
    wide = {"width": 1600, "height": 900}  # for the header to list the episodes
    query = "?maze-swap.step=hundred&maze-swap.guess=40&race.step=you"
    page = visit(host.url + query, driving.NO_PYTHON, reduced_motion="reduce", viewport=wide)
    race, guesses = driving.Figure(page, "race"), page.locator("[data-guesses] li")
    question = driving.Figure(page, "maze-swap").root.locator(".question")
    question.scroll_into_view_if_needed()
    expect(guesses).to_contain_text(["40"])
    race.settled()
    for move in race.root.locator("[data-move]").all():
        move.click()
    route = race.root.locator("[data-fog] polyline")
    walked = route.get_attribute("points")
    assert " " in walked

    def is_kept():
        expect(guesses).to_contain_text(["40"])
        listed = guesses.text_content()
        race.settled()
        expect(route).to_have_attribute("points", walked)
        question.scroll_into_view_if_needed()
        expect(page.locator("#maze-swap .outdated")).to_have_count(0)
        return question.text_content() in listed

    page.locator(".chapter[href='#gap-chart']").first.click()
    page.wait_for_function("location.hash === '#gap-chart' && history.state")
    page.reload()
    assert is_kept()
    switch_to(page, "es")
    page.reload()
    assert is_kept()


def test_languages_share_python_and_an_english_reader_gets_none_of_them(visit, host):
    page = visit(f"{host.url}embed/home-field.html", service_workers="allow")
    expect(page.locator("html")).to_have_attribute("data-offline", "ready", timeout=90_000)
    assert not [path for path, _ in host.log if re.search(r"/(es|zh)[./]", path)]
    host.log.clear()
    page.goto(f"{host.url}es/embed/home-field.html?seed=5")
    expect(card(driving.state(page), "home-field").locator(".question")).to_contain_text(
        in_spanish()
    )
    fetched = [path for path, _ in host.log if "/assets/" in path]
    assert fetched and all("/assets/es." in path for path in fetched)


def test_the_server_speaks_each_visitors_language(visit, server):
    page = visit(f"{server.url}?episode=home-field&lang=es&seed=5")
    expect(card(driving.state(page), "home-field").locator(".question")).to_contain_text(
        in_spanish()
    )
    page.goto(f"{server.url}?page=worksheet&lang=tlh")
    expect(page.locator("#page-notes")).to_contain_text("lang must be one of en, es, zh")
    switch_to(page, "zh")
    assert "page=worksheet" in page.url and "lang=zh" in page.locator("[data-link]").inner_text()


@pytest.mark.smoke
@pytest.mark.parametrize("deck", ["slides", "labs-slides"])
def test_no_word_that_a_script_writes_has_escaped_translation(visit, pseudo_language, deck):
    server, found = PanelServer(), set()
    try:
        address = f"{server.url}?page={deck}&lang={pseudo_language}"
        page = driving.state(visit(address, reduced_motion="reduce"))
        last = page.locator(".slide:not(#guesses)").last
        while not last.is_visible():
            expect(page.locator(".current .figure[data-stale]")).to_have_count(0, timeout=120_000)
            found |= escaped(page.locator(".current").inner_html())
            page.keyboard.press("PageDown")
        assert found | escaped(page.content()) == set()
    finally:
        server.close()
