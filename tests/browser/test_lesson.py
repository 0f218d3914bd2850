"""An instructor's lesson in Spanish, built from an installed wheel, then played and presented."""

import os
import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

import mazegap
from app import languages
from sim.formats.code import encode
from tests.browser import driving
from tests.browser.hosts import ROOT, PanelServer, StaticHost
from tests.test_installed import bare_environment

MAZE = "#######\n#S..#.#\n###.#.#\n#....G#\n#######\n"
LESSON = """---
title: Semana 9: <sobreajuste>
seed: 42
language: es
---
## La brecha
Es $J_\\text{visto} - J_\\text{nuevo}$. ![](dibujo.svg)

::: notes
SECRETO
:::

{{< home-field prose=0 >}}
{{< maze-swap maze=mi_laberinto.txt >}}
{{< diversity-dial n=16 hide=vary >}}
{{< home-field >}}
"""
FITS = """() => {
  const slide = document.querySelector(".slide.current");
  const boxes = [document.documentElement, slide, ...slide.querySelectorAll(".words, .card")];
  const spill = (box) => [box.scrollHeight - box.clientHeight, box.scrollWidth - box.clientWidth];
  return Math.max(...boxes.flatMap(spill)) <= 1;
}"""


def write_lesson(folder):
    (folder / "lesson.md").write_bytes(LESSON.replace("\n", "\r\n").encode("utf-8-sig"))
    (folder / "mi_laberinto.txt").write_text(MAZE)
    (folder / "dibujo.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>'
    )
    return folder / "lesson.md"


def has_its_picture(page):
    expect(page.locator("img[src$='.svg']")).to_have_js_property("naturalWidth", 7)


def card(page, id):
    return page.locator(f"[data-figure][data-id={id}]")


def values(page, id):
    return card(page, id).evaluate("(root) => root.figure.values")


def press_and_hear(page, id):
    figure = card(page, id)
    expect(figure).to_have_attribute("data-phase", "asking")
    figure.locator(".controls button:visible").last.click()
    expect(figure).to_have_attribute("data-phase", "told")
    return figure.locator("[data-status]")


def in_spanish():
    """Matches any of the longer messages, whatever its fields hold."""
    texts = (
        text for each in languages.read_messages("es") for text in languages.forms(each.string)
    )
    pieces = (piece for text in texts for piece in re.split(r"\{\w+\}|\n", text) if len(piece) > 12)
    return re.compile("|".join(re.sub(r"[^\w ]", ".", piece) for piece in pieces))


def play(page, host):
    """It plays at the lesson's own seed and settings while Python is held back."""
    expect(page.locator("html")).to_have_attribute("lang", "es")
    expect(page.locator("h1")).to_have_text("Semana 9: <sobreajuste>")
    expect(page.locator(".passage math")).to_be_visible()
    expect(page.locator("#home-field .lead")).to_be_hidden()  # prose=0
    expect(page.locator(".translated")).to_contain_text(in_spanish())
    assert values(page, "maze-swap")["maze"] == encode(mazegap.read_maze(MAZE))
    assert values(page, "diversity-dial").items() >= {("n", "16"), ("seed", "42"), ("stage", "0")}
    expect(press_and_hear(page, "maze-swap")).to_contain_text(in_spanish())
    press_and_hear(page, "home-field-2")
    assert values(page, "home-field")["stage"] == "0"
    expect(page).to_have_url(re.compile(r"&home-field-2\.stage=1$"))

    host.released.set()
    driving.state(page)
    assert len([path for path, _ in host.log if path.endswith(".wasm")]) == 1
    page.locator("#page-seed").fill("7")
    page.locator("#page-seed").press("Enter")
    dial = card(page, "diversity-dial")
    dial.scroll_into_view_if_needed()
    page.wait_for_function(
        "(root) => root.figure.state.picture.values.seed === '7'", arg=dial.element_handle()
    )
    expect(dial.locator(".question")).to_contain_text(in_spanish())


def click_through(page, key, last, width, height):
    """The slide at each press of a clicker's key, until the one called `last`."""
    page.set_viewport_size({"width": width, "height": height})
    seen = []
    for _ in range(200):
        page.wait_for_function(FITS)
        seen.append(page.evaluate("location.hash.slice(1)"))
        if seen[-1] == last:
            return seen
        page.keyboard.press(key)
    raise AssertionError(f"{last} was never reached")


def present(page):
    slides = page.locator(".slide:not(#guesses)").evaluate_all("(all) => all.map(({id}) => id)")
    seen = click_through(page, "PageDown", slides[-1], 1024, 768)
    assert list(dict.fromkeys(seen)) == slides
    assert seen.count("maze-swap") >= 4 and int(values(page, "maze-swap")["stage"]) > 1
    assert len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True))) == len(slides)
    seen = click_through(page, "PageUp", "maze-swap--1", 1280, 720)
    assert list(dict.fromkeys(seen)) == slides[: slides.index("maze-swap--1") - 1 : -1]
    expect(card(page, "maze-swap")).to_have_attribute("data-phase", "asking")


@pytest.mark.smoke
def test_a_lesson_from_a_wheel_builds_in_spanish_and_is_played_and_presented(tmp_path, visit):
    def run(*command):
        environment = {name: text for name, text in os.environ.items() if name != "PYTHONPATH"}
        subprocess.run(command, cwd=tmp_path, env=environment, check=True)

    python = bare_environment(tmp_path / "environment")
    alone = ["-q", "--no-deps", "--no-build-isolation"]
    run(sys.executable, "-m", "pip", "wheel", *alone, ROOT)
    run(python, "-m", "pip", "install", *alone, "--ignore-installed", *tmp_path.glob("*.whl"))
    run(python.with_name("mazegap"), "build", "--lesson", write_lesson(tmp_path), "--out", "site")
    for file in (file for file in (tmp_path / "site").rglob("*") if file.is_file()):
        assert not re.search("race|gap-chart|labs|teach|workbench|homework", file.name)
        assert b"SECRETO" not in file.read_bytes()

    host = StaticHost(tmp_path / "site")
    try:
        host.faults[".wasm"] = "hold"
        page = visit(host.url, reduced_motion="reduce", service_workers="allow")
        play(page, host)
        expect(page.locator("html")).to_have_attribute("data-offline", "ready")
    finally:
        host.close()
    page.context.set_offline(True)
    page.goto(f"{host.url}slides.html")
    has_its_picture(page)
    present(driving.state(page))
    page.reload()
    expect(page.locator("#maze-swap--1")).to_be_visible()


@pytest.mark.smoke
def test_the_server_shows_a_lesson_and_follows_its_changes(tmp_path, visit):
    lesson = write_lesson(tmp_path)
    server = PanelServer(command=[sys.executable, "-m", "episodes", "serve", "--lesson", lesson])
    try:
        page = driving.state(visit(server.url, reduced_motion="reduce"))
        press_and_hear(page, "home-field-2")
        assert "SECRETO" not in page.content()
        has_its_picture(page)
        press_and_hear(page, "maze-swap")
        lesson.write_text(LESSON.replace("seed: 42", "seed: 43").replace("n=16", "n=8"))
        (tmp_path / "mi_laberinto.txt").write_text("S..G")
        driving.state(page.reload() and page)
        assert values(page, "diversity-dial").items() >= {("n", "8"), ("seed", "43")}
        assert values(page, "maze-swap")["maze"] == encode(mazegap.read_maze("S..G"))
        lesson.write_text("{{< rase >}}")
        page.goto(server.url)
        expect(page.locator("body")).to_contain_text("line 1: there is no figure 'rase'")
        lesson.write_text("{{< race >}}")
        page.goto(f"{server.url}?page=slides#race")
        expect(card(driving.state(page), "race")).to_be_visible()
    finally:
        server.close()
