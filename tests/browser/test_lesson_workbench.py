"""`{{< workbench >}}` in an instructor's lesson."""

import pytest
from playwright.sync_api import expect

from app.host.homework import example
from app.site import build
from episodes import CATALOGUE
from tests.browser.hosts import StaticHost
from tests.browser.test_workbench import NO_PYTHON, Bench

STARTER = 'print("it ran: é </script>")\n' + example("compass.py")
LESSON = """---
title: Week 9
seed: 42
---
{{< workbench starter="my agent.py" mazes=turned-tree n=1 runs=1 >}}

Words between.

{{< workbench starter=votes >}}
"""


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lesson")
    (folder / "my agent.py").write_bytes(STARTER.replace("\n", "\r\n").encode("utf-16"))
    (folder / "lesson.md").write_text(LESSON)
    build(CATALOGUE, folder / "site", lambda _: None, folder / "lesson.md", draft=True)
    host = StaticHost(folder / "site")
    yield host
    host.close()


def test_it_opens_on_the_instructors_file_and_runs_only_when_asked(visit, lesson):
    page = visit(lesson.url, viewport={"width": 1200, "height": 600})
    frame = page.frame_locator("#workbench iframe")
    bench = Bench(frame)
    expect(frame.locator("html")).to_have_attribute("data-state", "ready", timeout=90_000)
    expect(bench.editor).to_contain_text("it ran: é </script>")
    expect(frame.locator("#desk-saved")).to_contain_text("Saved in this browser")
    assert bench.text("printed") == ""
    assert bench.run().startswith("Trained on 1 maze, HeadForTheGoal solves")
    assert bench.text("printed") == "it ran: é </script>\n"
    command = "mazegap evaluate my_agent.py --seed 42 --runs 1 --mazes turned-tree --n 1"
    assert bench.text("curve-command") == command
    page.wait_for_function(
        """() => {
          const { contentDocument: inner, clientHeight } = document.querySelector("iframe");
          return Math.abs(inner.documentElement.scrollHeight - clientHeight) <= 1; }"""
    )
    page.locator("#theme").click()
    expect(frame.locator("html")).to_have_attribute("data-theme", "dark")


def test_code_is_kept_for_the_slides_and_apart_from_another_lessons(visit, lesson):
    page = visit(lesson.url, NO_PYTHON)
    Bench(page.frame_locator("#workbench iframe")).type("# week 9")
    page.goto(f"{lesson.url}slides.html#workbench")
    bench = Bench(page.frame_locator("#workbench iframe"))
    expect(bench.editor).to_contain_text("# week 9")
    bench.editor.press("PageDown")
    expect(page.get_by_text("Words between.")).to_be_visible()
    page.keyboard.press("PageDown")
    expect(Bench(page.frame_locator("#workbench-2 iframe")).editor).to_contain_text("class Votes")

    # Next week's lesson takes this one's address, and has a starter of the same name.
    built = (lesson.folder / "embed/workbench.html").read_bytes()
    (lesson.folder / "embed/next.html").write_bytes(built.replace(b"Week 9", b"Week 10"))
    page.goto(f"{lesson.url}embed/next.html")
    bench = Bench(page)
    assert bench.download() == ("my_agent.py", STARTER)
    bench.file.select_option("Week 9/my agent.py")
    assert bench.download() == ("my_agent.py", STARTER + "# week 9")
