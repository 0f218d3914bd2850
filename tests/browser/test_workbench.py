import json
import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from app.host.homework import example
from tests.browser.driving import PHONE, state
from tests.browser.hosts import ROOT, StaticHost

AGENT = """\
import collections, copy, dataclasses, heapq, itertools, pickle, random, statistics, timeit
import numpy as np, mazegap

class Mine:
    table = collections.Counter()

    def learn(self, env, seed):
        rng = np.random.default_rng(seed)
        view, _ = env.reset()
        self.table[0] += np.median(np.unique(rng.integers(9, size=5))) + view.position[0]

    def act(self, view):
        down, right, _ = view.compass
        return np.array([-down, right, down, -right]) + np.random.rand(4) * self.table[0] / 9
"""
NO_PYTHON = "window.Worker = class { postMessage() {} terminate() {} };"
FILL_STORAGE = """() => {
  for (let size = 2 ** 23, text = ""; size >= 1; size /= 2) {
    try { localStorage.x = text + "x".repeat(size); text = localStorage.x; } catch {}
  }
}"""


class Bench:
    def __init__(self, page):
        self.page = page
        self.editor = page.get_by_role("textbox", name="Your agent's code")
        self.file = page.get_by_label("File", exact=True)
        self.discarded = page.locator("#desk-discarded option")
        self.status, self.fault = page.locator("#status"), page.locator("#fault")
        expect(self.editor).to_be_visible(timeout=90_000)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def open(self, source, name="mine.py"):
        content = source if isinstance(source, bytes) else source.encode()
        file = {"name": name, "mimeType": "text/plain", "buffer": content}
        self.page.locator("#desk-picker").set_input_files(file)

    def name(self, button, name):
        self.button(button).click()
        box = self.page.locator("#desk-note input")
        box.fill(name)
        box.press("Enter")

    def type(self, text):
        self.editor.press("Control+End")
        self.editor.press_sequentially(text)

    def run(self, source=None, button="Run"):
        if source:
            self.editor.fill(source)
        self.button(button).click()
        expect(self.button("Stop")).to_be_disabled(timeout=240_000)
        return self.status.inner_text()

    def text(self, region):
        return self.page.locator(f"[data-region={region}]").text_content()

    def download(self):
        with self.page.expect_download() as started:
            self.button("Download").click()
        return started.value.suggested_filename, started.value.path().read_text()


def test_a_student_fails_stops_runs_and_watches_offline(visit, host, tmp_path):
    page = visit(f"{host.url}workbench.html?seed=7&runs=1&n=1", service_workers="allow")
    expect(page.locator("html")).to_have_attribute("data-offline", "ready", timeout=120_000)
    host.close()
    page.reload()
    bench = Bench(page)

    assert bench.run(AGENT.replace("down, right, _ =", "down, right =")) == "It stopped at line 13."
    expect(bench.fault).to_contain_text("on step 0 at (5, 7) in training maze 0 of seed 7")
    expect(page.locator(".cm-blamed")).to_have_text("down, right = view.compass")
    bench.run("import torch")
    expect(bench.fault).to_contain_text("There is no module 'torch' here")

    # The worker has no storage of the site's, and can put no script into the page.
    markup = '<img src=x><p onclick=f() data-frames={"onclick":[1]}>hello<a href=x>'
    bench.run(
        "import js, json\nprint(js.origin, hasattr(js, 'localStorage'))\n"
        "for reach in (lambda: js.indexedDB.open('x'), lambda: js.caches):\n"
        "    try: reach()\n    except Exception: print('refused')\n"
        f"message = {{'type': 'show', 'regions': {{'card': {markup!r}}}}}\n"
        "js.postMessage(js.JSON.parse(json.dumps(message)))"
    )
    assert bench.text("printed") == "null False\nrefused\nrefused\n"
    assert page.locator("[data-region=card]").inner_html() == "<p>hello</p>"

    bench.editor.fill("print('looping')\nwhile True: pass")
    bench.editor.press("Control+Enter")
    expect(page.locator("#printed")).to_contain_text("looping")
    bench.button("Stop").click()
    expect(bench.status).to_have_text("Stopped.")

    page.get_by_role("combobox", name="Training mazes").select_option("")
    bench.open(AGENT)
    expect(bench.editor).to_contain_text("class Mine")
    assert bench.run().startswith("Trained on 64 mazes, Mine solves")
    name, source = bench.download()
    (tmp_path / name).write_text(source)
    command = bench.text("curve-command")
    assert command == "mazegap evaluate mine.py --seed 7 --runs 1"
    words = [str(tmp_path / word) if word == name else word for word in command.split()[1:]]
    native = [sys.executable, "-m", "episodes", *words, "--format", "csv"]
    assert bench.text("curve-csv") == subprocess.check_output(native, cwd=ROOT, text=True)
    for label in ("Seen", "Unseen", "Generalist", "Random walker", "Compass follower"):
        expect(page.locator("#curve .plot")).to_have_accessible_name(re.compile(label))

    page.get_by_role("radio", name="4", exact=True).check()
    wall = page.get_by_role("toolbar", name="Held-out mazes")
    expect(wall.locator("[tabindex='0']")).to_have_count(1)
    wall.locator("[tabindex='0']").press("Home")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    expect(page.locator("#replay .heading")).to_have_text("Test maze 1")
    expect(page.locator("#replay .commentary")).to_contain_text("it goes")
    expect(page.locator("#curve-outdated")).to_be_hidden()

    assert "does worst, at" in bench.run(AGENT + "\n", "Report card")
    expect(page.locator("#card .plot")).to_contain_text("swapped-controls")
    expect(page.locator("#curve-outdated")).to_be_visible()
    assert "class" not in page.url

    bench.file.select_option("compass.py")
    expect(page.locator("#curve-outdated")).to_have_text("This was measured for mine.py.")
    page.locator(".desk summary", has_text="CSV").click()
    with page.expect_download() as started:
        page.locator("[data-csv=curve]").click()
    assert started.value.suggested_filename == "mine-curve.csv"
    page.problems[:] = [problem for problem in page.problems if "ERR_CONNECTION" not in problem]


def test_code_is_kept_and_nothing_replaces_it(visit, host):
    page = visit(f"{host.url}workbench.html", NO_PYTHON, **PHONE)
    bench, file = Bench(page), page.get_by_label("File", exact=True)
    bench.editor.press("Control+End")
    page.keyboard.type("# mine é")
    edited = example("go_right.py") + "# mine é"
    file.select_option("q_learning.py")
    page.reload()
    expect(bench.editor).to_contain_text("Q-learning, as in")
    file.select_option("go_right.py")
    assert bench.download() == ("go_right.py", edited)

    bench.button("Reset").click()
    expect(bench.editor).not_to_contain_text("# mine")
    bench.button("Undo").click()
    expect(bench.editor).to_contain_text("# mine")
    bench.open("\ufeffx = 1\r\n", "go right.py")
    expect(file).to_have_value("go_right_2.py")
    assert bench.download() == ("go_right_2.py", "x = 1\n")
    for content, name, cause in [
        ("{}", "<b>.ipynb", "<b>.ipynb is not a .py file"),
        ("x".encode("utf-16"), "a.py", "Save it as UTF-8"),
        ("#" * 200_001, "a.py", "limit of 200 kB"),
    ]:
        bench.open(content, name)
        expect(page.locator("#desk-note")).to_contain_text(cause)
    bench.button("Delete").click()
    expect(bench.editor).to_contain_text("# mine")
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert page.url == f"{host.url}workbench.html"


def test_what_the_last_release_stored_opens_whole(visit, host):
    stored = {
        "compass.py": "# edited é\n",
        "week_4.py": "from sim import View\n",
        "last open": "week_4.py",
    }
    keys = {f"mazegap-workbench {host.PREFIX} {name}": text for name, text in stored.items()}
    script = f"{NO_PYTHON} if (location.host) Object.assign(localStorage, {json.dumps(keys)});"
    bench = Bench(visit(f"{host.url}workbench.html", script))
    assert bench.download() == ("week_4.py", "from sim import View\n")
    bench.file.select_option("compass.py")
    assert bench.download() == ("compass.py", "# edited é\n")


def test_whatever_is_discarded_can_be_restored(visit, host):
    page = visit(f"{host.url}workbench.html", NO_PYTHON)
    bench = Bench(page)
    bench.type("# assignment")
    bench.name("New", "compass")
    expect(page.locator("#desk-note")).to_contain_text("already a file called compass.py")
    bench.name("New", "draft")
    bench.type("# draft")
    bench.name("Rename", "week 4")
    for name, typed in (("go_right.py", "# assignment"), ("week_4.py", "# draft")):
        bench.file.select_option(name)
        bench.editor.press("Control+z")
        expect(bench.editor).not_to_contain_text(typed)
        bench.editor.press("ControlOrMeta+Shift+Z")
        expect(bench.editor).to_contain_text(typed)

    bench.button("Delete").dblclick()
    expect(bench.editor).to_contain_text("# assignment")
    bench.button("Reset").click()
    bench.type("# second try")
    bench.editor.fill("oops")
    page.reload()
    expect(bench.discarded).to_contain_text(["go_right.py", "go_right.py", "week_4.py"])
    for name, typed in (
        ("go_right_2.py", "# second try"),
        ("go_right_3.py", "# assignment"),
        ("week_4.py", "# draft"),
    ):
        bench.file.select_option(bench.discarded.first.get_attribute("value"))
        bench.button("Restore").click()
        assert bench.download() == (name, example("go_right.py") + typed)
    expect(bench.discarded).to_have_count(0)


def test_full_storage_is_said_until_there_is_room(visit, host):
    page = visit(f"{host.url}workbench.html", NO_PYTHON)
    bench, warning = Bench(page), page.locator("#desk-unsaved")
    for name in ("old.py", "kept.py"):
        bench.open(f"# {name}\n" * 300, name)
        expect(bench.file).to_have_value(name)
        if name == "old.py":
            bench.button("Delete").click()
    page.evaluate(FILL_STORAGE)
    bench.button("Delete").click()
    assert any(key.endswith(" kept.py") for key in page.evaluate("Object.keys(localStorage)"))
    bench.type("# mine")
    bench.file.select_option("votes.py")
    expect(warning).to_contain_text("storage is full: kept.py, go_right.py")
    expect(page.locator("#desk-saved")).to_be_empty()

    bench.file.select_option(bench.discarded.last.get_attribute("value"))
    bench.button("Erase…").dblclick()
    expect(bench.discarded).to_have_count(2)
    bench.button("Erase for good").click()
    expect(warning).to_be_empty()
    page.reload()
    expect(bench.editor).to_contain_text("# mine")
    expect(bench.discarded).to_contain_text(["kept.py"])


def test_a_reload_opens_the_file_that_this_tab_or_frame_had(visit, host):
    page = visit(f"{host.url}workbench.html?starter=compass&mazes=binary-tree", NO_PYTHON)
    bench = Bench(page)
    bench.name("Rename", "mine")
    other = page.context.new_page()
    other.goto(f"{host.url}workbench.html")
    Bench(other).file.select_option("votes.py")
    page.reload()
    expect(bench.file).to_have_value("mine.py")
    expect(page.get_by_label("Kind of maze")).to_have_value("binary-tree")

    address = f"{host.url}embed/workbench.html?starter=compass"
    course = host.foreign_page(f'<iframe src="{address}" width=750 height=450></iframe>')
    other.goto(course.replace("localhost", "127.0.0.1"))  # a browser may deny other sites storage
    embed = Bench(other.frame_locator("iframe"))
    expect(embed.file).to_have_value("compass.py")
    embed.file.select_option("q_learning.py")
    other.reload()
    expect(embed.editor).to_contain_text("Q-learning, as in")
    expect(embed.page.locator("#desk-saved")).to_contain_text("Saved in this browser")


def test_a_frame_from_elsewhere_promises_nothing_and_offers_the_download(visit, host):
    course = StaticHost(host.folder)  # another origin, whose frames any browser lets store
    try:
        frame = f'<iframe src="{host.url}embed/workbench.html" width=750 height=450></iframe>'
        page = visit(course.foreign_page(frame).replace("localhost", "127.0.0.1"), NO_PYTHON)
        bench = Bench(page.frame_locator("iframe"))
        bench.type("# mine")
        expect(bench.page.locator("#desk-saved")).to_have_text(re.compile("^Inside .* be lost"))
        expect(bench.button("Download it")).to_be_in_viewport(ratio=1)
        with page.expect_download() as started:
            bench.button("Download it").click()
        assert started.value.path().read_text() == example("go_right.py") + "# mine"
    finally:
        course.close()


def test_tab_passes_by_unless_one_is_editing(visit, host):
    page = visit(f"{host.url}workbench.html", NO_PYTHON)
    bench = Bench(page)
    bench.button("Download").press("Tab")
    expect(bench.editor).to_be_focused()
    page.keyboard.press("Tab")
    expect(page.get_by_label("Kind of maze")).to_be_focused()
    for key in ("Shift+Tab", "x", "Tab", "Escape", "Tab"):
        page.keyboard.press(key)
    expect(page.get_by_label("Kind of maze")).to_be_focused()
    assert bench.download()[1] == "    x" + example("go_right.py")


def test_the_embed_runs_in_a_sandbox_and_says_that_it_cannot_save(visit, host):
    address = f"{host.url}embed/workbench.html?starter=compass&prose=0&mazes=binary-tree"
    frame = f'<iframe sandbox="allow-scripts" src="{address}" width=750 height=450></iframe>'
    embed = visit(host.foreign_page(frame), service_workers="allow").frame_locator("iframe")
    bench = Bench(state(embed))
    expect(bench.editor).to_contain_text("HeadForTheGoal")
    expect(embed.locator("#desk-unsaved")).to_contain_text("can't save your code here")
    assert bench.run("\n1 / 0") == "It stopped at line 2."
    for part in (bench.fault, bench.button("Run"), embed.locator(".cm-blamed")):
        expect(part).to_be_in_viewport(ratio=0.9)
    bench.button("Reset").click()
    expect(bench.fault).to_be_empty()
    expect(bench.status).to_contain_text("Run trains")

    embed.get_by_label("Runs").select_option("1")
    embed.get_by_role("combobox", name="Training mazes").select_option("1")
    bench.run()
    assert bench.text("curve-command").endswith("--mazes binary-tree --n 1")
    expect(embed.locator("#curve .plot")).to_have_accessible_name(
        re.compile("Yours, seen, .* Compass follower, Solved: ")
    )
    for name in ("Table", "CSV", "Command"):
        embed.locator(".desk summary", has_text=name).click()
        drawer = embed.locator(".desk details[open] .drawer")
        expect(drawer).to_be_in_viewport(ratio=0.99)
        box, bar = drawer.bounding_box(), embed.locator(".run-bar").bounding_box()
        assert box["y"] + box["height"] <= bar["y"] + 1
    embed.get_by_text("Instructions:").click()
    expect(embed.get_by_role("heading", name="What your class needs")).to_be_visible()
    whole = f"{host.url}workbench.html?mazes=binary-tree&n=1&runs=1&starter=compass"
    expect(embed.get_by_role("link", name="Open in Mazegap")).to_have_attribute("href", whole)


def test_a_failed_download_can_be_tried_again(visit, host):
    host.faults["codemirror"] = "damaged"
    page = state(visit(f"{host.url}workbench.html", NO_PYTHON), "failed")
    expect(page.locator("#failure")).to_contain_text("arrived damaged")
    host.faults.clear()
    page.get_by_role("button", name="Try again").click()
    expect(Bench(page).editor).to_contain_text("GoRight")


def test_a_new_build_renews_only_those_of_its_files_that_were_stored(visit, host):
    page = visit(f"{host.url}licenses.txt", service_workers="allow")
    page.evaluate(
        """async (root) => {
      const store = await caches.open(`mazegap-files ${root}`);
      await store.put(`${root}assets/homework.0123456789ab.bin`, new Response("an older build's"));
      await navigator.serviceWorker.register("sw.js");
      await navigator.serviceWorker.ready;
    }""",
        host.url,
    )
    assert host.sent("assets/homework.") > 0 == host.sent("assets/codemirror.")


@pytest.mark.parametrize("part", ["codemirror", "numpy-rest", "whole-stdlib", "homework"])
def test_only_the_workbench_asks_for_its_files(site, part):
    (file,) = site.glob(f"assets/{part}.*")
    pages = {page for page in site.rglob("*.html") if file.name in page.read_text("utf-8")}
    assert {page.name for page in pages} == {"workbench.html"}
    assert "@codemirror/view@" in (site / "licenses.txt").read_text("utf-8")


@pytest.mark.parametrize("query", ["page=workbench", "episode=workbench"])
def test_a_server_runs_no_code_and_says_how_to_get_the_site(visit, server, query):
    page = state(visit(f"{server.url}?{query}"))
    expect(page.locator("main")).to_contain_text("mazegap build")
    expect(page.locator("#bench")).to_have_count(0)
