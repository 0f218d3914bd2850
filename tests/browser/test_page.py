"""The page round the figures: its terms, its three cases, its typeface and its shared link."""

import io
from urllib.parse import urljoin

import pytest
from PIL import Image
from playwright.sync_api import expect

from app.site import _published_at, typeface
from sim.errors import MazegapError
from tests.browser.driving import NO_PYTHON, PHONE

HAS_TYPEFACE = "[...document.fonts].some((f) => f.family === 'Fraunces' && f.status === 'loaded')"


def test_a_term_explains_itself_on_focus_hover_and_tap(host, visit):
    page = visit(host.url, NO_PYTHON, **PHONE)
    note = page.locator(".definition")
    agent, reward = (
        page.locator(f".passage [href='#term-{n}']").first for n in ("agent", "reward")
    )
    agent.focus()
    expect(note).to_contain_text("Agent. A program")
    expect(agent).to_have_accessible_description(note.inner_text().strip())
    page.keyboard.press("Escape")
    expect(note).to_have_count(0)
    for _ in range(2):
        reward.tap()
        expect(note).to_contain_text("Reward.")
        expect(note).to_be_in_viewport(ratio=1)
    assert "#" not in page.url
    page.locator("h1").tap()
    expect(note).to_have_count(0)
    page.mouse.move(1, 1)
    agent.hover()
    expect(note).to_contain_text("Agent.")


def test_without_scripts_a_term_leads_to_the_glossary_and_each_choice_has_its_reply(host, visit):
    page = visit(host.url, java_script_enabled=False)
    replies = []
    for case in page.locator(".dossier").all():
        reply = case.locator("[data-reply]:visible")
        expect(reply).to_have_count(0)
        case.get_by_role("radio").first.press("Space")
        for _ in range(3):
            replies.append(reply.inner_text())
            page.keyboard.press("ArrowDown")
    assert len(set(replies)) == 9
    assert [n for n, reply in enumerate(replies) if reply.startswith("The best")] == [2, 4, 6]
    page.locator("a.term").first.click()
    expect(page.locator("#term-agent")).to_be_in_viewport()


def test_a_choice_in_a_case_outlives_a_reload(host, visit):
    page = visit(host.url, NO_PYTHON)
    page.locator("[name=robot][value=partly]").check()
    page.reload()
    expect(page.locator("[data-reply]:visible")).to_contain_text(["It helps."])


def test_the_typeface_is_small_and_nothing_waits_for_it(host, visit, site):
    host.faults["woff2"] = "hold"
    page = visit(host.url + "labs.html", NO_PYTHON)
    page.get_by_role("button", name="Dark").click()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    assert not page.evaluate(HAS_TYPEFACE)
    host.released.set()
    page.wait_for_function(HAS_TYPEFACE)
    assert 0 < host.sent("woff2") < 25_000
    assert "SIL Open Font License" in (site / "licenses.txt").read_text("utf-8")


def test_the_server_has_the_typeface_too(site, server, visit):
    visit(f"{server.url}?page=worksheet").wait_for_function(HAS_TYPEFACE)


def test_a_server_without_npm_goes_without_the_typeface(monkeypatch, tmp_path):
    monkeypatch.setenv("MAZEGAP_CACHE", str(tmp_path))
    monkeypatch.setenv("PATH", "")
    for name in ("read", "_fetching"):
        monkeypatch.setattr(typeface, name, getattr(typeface, name).__wrapped__)
    assert typeface.for_server() == ""


@pytest.mark.parametrize("path", ["index.html", "embed/race.html"])
def test_a_shared_link_has_a_picture_and_a_description(host, visit, path):
    page = visit(host.url + path, java_script_enabled=False)
    title, description, image = (
        page.locator(f"[property='og:{name}']").get_attribute("content")
        for name in ("title", "description", "image")
    )
    assert title == page.title() and "overfitting" in description
    picture = Image.open(io.BytesIO(page.request.get(urljoin(page.url, image)).body()))
    assert (picture.format, picture.size) == ("PNG", (1200, 630))


def test_the_address_of_the_published_site_is_taken_as_people_copy_it(monkeypatch):
    for given in ("", "/", "/index.html"):
        monkeypatch.setenv("MAZEGAP_URL", f"https://example.org/maze{given} ")
        assert _published_at() == "https://example.org/maze/"
    monkeypatch.setenv("MAZEGAP_URL", "example.org")
    with pytest.raises(MazegapError, match="must be like https://"):
        _published_at()
