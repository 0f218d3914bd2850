import html
import json
import re
import subprocess
import sys
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

import mazegap
from app import cli
from app.commands.answers import MAX_SEEDS
from app.ui.frame import hideable
from episodes import CATALOGUE
from tests.browser.driving import PHONE, Figure, state
from tests.browser.hosts import ROOT, StaticHost

# Most tests need only the preview's address, so they spare it from starting Python.
IDLE_PREVIEW = "if (parent !== window) window.IntersectionObserver = class { observe() {} };"
NO_DIALOG = "window.print = () => {};"


@pytest.fixture
def teach(visit, host):
    def open_page(query="", script=IDLE_PREVIEW + NO_DIALOG, **options):
        return state(visit(f"{host.url}teach.html{query}", script, **options))

    return open_page


def field(page, label):
    """The menu of steps comes first, and a step's title may be another field's label."""
    named = page.get_by_label(label).filter(visible=True)
    return (
        named.first
        if label == "Open at"
        else named.and_(page.locator(":not([data-setting=step])")).first
    )


def pick(page, name):
    page.locator("[name=figure]").select_option(name)
    for summary in page.locator("summary:visible").all():
        summary.click()


def snippet(page):
    return page.locator("#snippet").text_content()


def address_in(text):
    return html.unescape(re.search(r'http://[^\s"]+', text)[0])


def parameters(page):
    return dict(parse_qsl(urlsplit(address_in(snippet(page))).query))


def preview(page):
    frame = page.locator("#preview iframe")
    expect(frame).to_have_attribute("src", address_in(snippet(page)))
    frame.scroll_into_view_if_needed()
    return frame.content_frame


def dial_sentence(seed, n):
    solved = round(30 * mazegap.experiment("diversity-dial", seed=seed, n=n).rows[0]["unseen"])
    return f"With {n} training mazes it solves {solved} of 30 new ones."


def page_count(pdf):
    return len(re.findall(rb"/Type\s*/Page\b", pdf))


def test_choices_reach_the_snippet_and_the_preview_without_history_or_focus(teach, host):
    page = teach(permissions=["clipboard-read", "clipboard-write"])
    preview(page)
    entries = page.evaluate("history.length")
    pick(page, "diversity-dial")
    field(page, "Seed").fill("7")
    field(page, "Theme").select_option("dark")
    field(page, "Height").fill("500")
    field(page, "Memory rule").uncheck()
    field(page, "Senses").select_option("position")
    field(page, "Hide “Step budget”").check()
    field(page, "Hide “Training mazes”").check()
    field(page, "Training mazes").fill("1e1")
    assert address_in(snippet(page)) == (
        f"{host.url}embed/diversity-dial.html"
        "?seed=7&n=10&memory=0&senses=position&theme=dark&prose=0&hide=n,budget"
    )
    assert 'height="500"' in snippet(page)
    frame = preview(page)
    expect(frame.locator("html")).to_have_attribute("data-theme", "dark")
    expect(frame.locator("[data-control=n]:visible")).to_have_count(0)
    expect(field(page, "Training mazes")).to_be_focused()
    assert page.evaluate("history.length") == entries

    page.get_by_role("button", name="Fit the height").click()
    needed = frame.locator("html").evaluate("node => node.getBoundingClientRect().height")
    assert abs(int(field(page, "Height").input_value()) - needed) <= 1
    page.locator("[data-copy=snippet]").click()
    assert page.evaluate("navigator.clipboard.readText()") == snippet(page)


def test_every_figure_is_offered_and_knows_the_controls_that_it_can_hide(teach, site):
    page = teach()
    names = page.locator("[name=figure] option").evaluate_all("all => all.map(one => one.value)")
    assert sorted(names) == sorted(file.stem for file in site.glob("embed/*.html"))
    for name in names:
        page.locator("[name=figure]").select_option(name)
        assert parameters(page) == {"prose": "0"}
        assert f"embed/{name}.html" in snippet(page)
    page.locator("[name=figure]").select_option("workbench")
    field(page, "Starter").select_option("q_learning")
    expect(preview(page).get_by_label("File", exact=True)).to_have_value("q_learning.py")
    expect(preview(page).locator("#page-notes")).to_be_empty()
    pick(page, "race")
    boxes = page.locator("[data-hide]:visible").all()
    for box in boxes:
        box.check()
    assert len(parameters(page)["hide"].split(",")) == len(boxes)
    frame = preview(page)
    expect(frame.locator("[data-control]:visible")).to_have_count(0)
    expect(frame.locator(".figure")).to_be_visible()
    expect(frame.locator("#page-notes")).to_be_empty()


@pytest.mark.parametrize("name", CATALOGUE.names)
def test_each_control_has_a_label_of_its_own_in_the_builder(site, name):
    markup = (site / "teach.html").read_text("utf-8").partition(f'data-for-figure="{name}"')[2]
    found = re.findall(r'data-hide="(.*?)"> Hide (.*?)<', markup.partition("data-for-figure")[0])
    labels = {control: html.unescape(label) for control, label in found}
    assert list(labels) == hideable(CATALOGUE.viewer(name))
    assert len(set(labels.values())) == len(labels)
    assert [label for label in labels.values() if re.search("“[a-z”]", label)] == []
    if name == "maze-swap":  # whose later steps have these
        assert labels["home"] == "“Take it away”"
        assert labels["batch"] == "the step “A hundred mazes”"


def test_a_step_brings_its_settings_and_leaves_those_that_were_changed(teach):
    page = teach()
    pick(page, "diversity-dial")
    field(page, "Open at").select_option("vary")
    assert parameters(page) == {"step": "vary", "prose": "0"}
    expect(field(page, "Training mazes")).to_have_value("64")
    field(page, "Vary").select_option("both")  # the figure's default, but not this step's
    assert parameters(page) == {"step": "vary", "vary": "both", "prose": "0"}
    field(page, "Training mazes").fill("8")
    field(page, "Open at").select_option("pattern")
    field(page, "Ask first").check()
    assert parameters(page) == {"step": "pattern", "n": "8", "stage": "0", "prose": "0"}
    figure = preview(page).locator(".figure")
    expect(figure).to_have_attribute("data-step", "pattern")
    expect(figure).to_have_attribute("data-phase", "asking")


def test_every_host_gets_the_same_address(teach):
    page = teach("?seed=9")
    field(page, "Add a script").check()
    for host in page.get_by_role("radio").all():
        host.check()
        assert parameters(page) == {"seed": "9", "prose": "0"}
        takes_scripts = host.input_value() not in ("canvas", "moodle", "jupyter-book-2")
        assert ("<script>" in snippet(page)) == takes_scripts


def test_a_bad_value_is_named_and_never_reaches_a_snippet(teach):
    page = teach()
    pick(page, "race")
    for label, bad, good, complaint in [
        ("Seed", "-1", "0", "Seed must be a whole number from 0 to 4294967295."),
        ("Height", "", "450", "Height in pixels must be a whole number from 200 to 4000."),
        ("Hundred", "1.5", "1", "Hundred must be a whole number from 0 to 10."),
        (
            "Your own maze",
            '"><b>',
            " 1.2.3.0.2.QA ",
            "Your own maze must be a maze code, or a link that has one.",
        ),
    ]:
        field(page, label).fill(bad)
        expect(page.locator("#builder-notes")).to_have_text(complaint)
        expect(page.locator("[data-copy=snippet]")).to_be_disabled()
        assert snippet(page) == ""
        field(page, label).fill(good)
    expect(page.locator("#builder-notes")).to_be_empty()
    assert parameters(page) == {"seed": "0", "maze": "1.2.3.0.2.QA", "batch": "1", "prose": "0"}


def test_the_maze_field_takes_a_whole_link_and_a_figure_can_still_ask_first(teach):
    page, code, other = teach(), "1.2.3.0.2.QA", "1.2.3.2.0.QA"
    pick(page, "race")
    for pasted in (
        f"{code}#home-field",
        f"{code}&race.draw=2#race",
        f"https://example.org/index.html?seed=3&home-field.maze={code}#home-field",
        f"https://example.org/?home-field.maze={other}&race.maze={code}#home-field",
        f"https://example.org/?maze-swap.maze={other}&home-field.maze={code}#home-field",
        f'<iframe src="https://example.org/embed/race.html?seed=3&amp;maze={code}">',
    ):
        field(page, "Your own maze").fill(pasted)
        assert parameters(page) == {"maze": code, "prose": "0"}
    field(page, "Ask first").check()
    assert parameters(page) == {"maze": code, "stage": "0", "prose": "0"}
    field(page, "Your own maze").fill("https://example.org/index.html?seed=3#race")
    assert snippet(page) == ""


def test_the_assignment_prints_alone_and_its_notebook_installs_from_this_site(teach, host, site):
    page = teach()
    with page.expect_download() as started:
        page.get_by_role("button", name="Download the starter notebook").click()
    cells = json.loads(started.value.path().read_text())["cells"]
    assert cells[1]["source"][0] == f'SITE = "{host.url}"\n'
    line = page.locator("#install-line").inner_text()
    assert (site / line.removeprefix(f"%pip install {host.url}")).is_file()
    page.get_by_role("button", name="Print the assignment").click()
    page.emulate_media(media="print")
    assert "Close the gap" in (printed := page.locator("body").inner_text())
    assert "Grade the class" not in printed and page_count(page.pdf()) == 1


@pytest.mark.smoke
def test_the_snippet_plays_and_resizes_in_a_real_mkdocs_site(teach, visit, tmp_path):
    page = teach()
    pick(page, "diversity-dial")
    field(page, "Seed").fill("7")
    field(page, "Training mazes").fill("8")
    field(page, "Height").fill("200")
    field(page, "MkDocs").check()
    field(page, "Add a script").check()
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs" / "index.md").write_text(f"# Week 5\n\n{snippet(page)}\n\nAfterwards.\n")
    # The theme would fetch its code highlighter from a CDN.
    (tmp_path / "mkdocs.yml").write_text("site_name: RL\ntheme: {name: mkdocs, highlightjs: false}")
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "-q"], cwd=tmp_path, check=True)
    course = StaticHost(tmp_path / "site")
    try:
        week = visit(course.url.replace("127.0.0.1", "localhost") + "index.html")
        frame = state(week.frame_locator("iframe"))
        dial = Figure(frame, "diversity-dial")
        assert dial.settled() == dial_sentence(7, 8)
        assert dial.slide("Training mazes", "ArrowRight") == dial_sentence(7, 12)
        needed = frame.locator("html").evaluate(
            "node => Math.ceil(node.getBoundingClientRect().height)"
        )
        expect(week.locator("iframe")).to_have_attribute("height", str(needed))
    finally:
        course.close()


def test_the_builder_and_the_sheet_work_on_the_server(visit, server):
    page = state(visit(f"{server.url}?page=teach"))
    pick(page, "diversity-dial")
    field(page, "Training mazes").fill("8")
    assert address_in(snippet(page)) == f"{server.url}?episode=diversity-dial&n=8&prose=0"
    assert Figure(state(preview(page)), "diversity-dial").settled() == dial_sentence(1, 8)
    expect(page.locator("[data-link]")).to_have_text(f"{server.url}?page=index&seed=101")
    page.get_by_role("button", name="Dark").click()
    expect(page).to_have_url(f"{server.url}?theme=dark&page=teach")


def test_each_student_gets_one_printed_page_with_their_own_link(teach, host):
    page = teach()
    assert field(page, "Students").get_attribute("max") == str(MAX_SEEDS)
    field(page, "Students").fill("3")
    field(page, "First seed").fill("4294967294")
    expect(page.locator("#class-notes")).to_contain_text("from 0 to 4294967293")
    expect(page.get_by_role("button", name="Print the sheets")).to_be_disabled()
    field(page, "First seed").fill("41")
    expect(page.locator("#key-command")).to_have_text("mazegap answers 41-43")
    for paper in ("A4", "Letter"):
        page.get_by_role("button", name="Print the sheets").click()
        assert page_count(page.pdf(format=paper)) == 3
    links = [f"{host.url}index.html?seed={seed}" for seed in (41, 42, 43)]
    expect(page.locator("#sheets [data-link]")).to_have_text(links)
    page.get_by_role("button", name="Print the lesson plan").click()
    assert page_count(page.pdf()) == 1


def test_a_student_who_follows_the_sheet_gets_the_answers_in_the_key(server, visit, capsys):
    teacher = state(visit(f"{server.url}?page=teach", IDLE_PREVIEW))
    cli.main(CATALOGUE, ["answers", "101", "--format", "json"])
    (key,) = json.loads(capsys.readouterr().out)["rows"]
    page = state(visit(teacher.locator("[data-link]").inner_text(), reduced_motion="reduce"))
    teacher.close()
    sheet = {"seed": page.locator("#page-seed").input_value()}

    def write_down(pattern, text):
        found = re.search(pattern, text)
        assert found, text
        sheet.update(found.groupdict())

    home = Figure(page, "home-field")
    home.settled()
    home.press("Train")
    write_down(r"(?P<q1a>\d+) steps", home.press("Run"))
    write_down(r"(?P<q1b>\d+)%\s*training score", home.root.inner_text())
    swap, chart, race = (Figure(page, name) for name in ("maze-swap", "gap-chart", "race"))
    swap.press("Run it")
    swap.next()
    write_down(r"solves (?P<q2a>\d+) of 100", swap.press("Run 100 mazes"))
    dial = Figure(page, "diversity-dial")
    dial.press("Train it")
    for blank, n in {"q3a": 1, "q3b": 4, "q3c": 16, "q3d": 64}.items():
        while int(dial.slider("Training mazes").get_attribute("aria-valuetext")) < n:
            dial.slider("Training mazes").press("ArrowRight")
        write_down(rf"With {n} training mazes? it solves (?P<{blank}>\d+)", dial.settled())
    write_down(r"Compass follower (?P<q3e>\d+)%", dial.drawer("More").inner_text())
    write_down(
        r"(?P<q4a>\d+)% seen and (?P<q4b>\d+)% unseen\. "
        r"With 64 it scores (?P<q4c>\d+)% and (?P<q4d>\d+)%",
        chart.press("Reveal the held-out scores"),
    )
    race.press("Start the race")
    race.next()
    write_down(
        r"Generalist (?P<q5a>\d+), Specialist (?P<q5b>\d+)",
        race.press("Run 100 races"),
    )
    assert {blank: int(answer) for blank, answer in sheet.items()} == key


def test_the_lesson_and_the_sheet_need_no_script(visit, host):
    page = visit(f"{host.url}teach.html", java_script_enabled=False)
    expect(page.locator("#builder")).to_be_hidden()
    expect(page.locator("#sample-sheet")).to_contain_text("Run 100 races", use_inner_text=True)
    spans = re.findall(r"(\d+)–(\d+) min", page.locator("#lesson").inner_text())
    starts, ends = zip(*spans, strict=True)
    assert ("0", *ends) == (*starts, "50")
    assert page_count(page.pdf()) == 2


def test_nothing_scrolls_sideways_on_a_phone(teach):
    page = teach(**PHONE)
    field(page, "Add a script").check()
    page.locator("details").evaluate_all("all => all.forEach(one => one.open = true)")
    for option in page.locator("[name=figure] option").all():
        page.locator("[name=figure]").select_option(option.get_attribute("value"))
        assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_the_page_is_kept_for_use_offline(teach):
    page = teach(service_workers="allow")
    expect(page.locator("html")).to_have_attribute("data-offline", "ready")


def test_the_lesson_names_only_buttons_that_the_figures_have():
    prose = (ROOT / "episodes/teach.md").read_text("utf-8").partition("<!-- assignment -->")[0]
    steps = "".join(re.findall(r"^\d\. .*", prose, re.MULTILINE))
    buttons = set(re.findall(r"(?<!\*)\*([A-Z][^*]+)\*(?!\*)", steps))
    offered = {"Next"}
    for name in CATALOGUE.episodes:
        for figure in CATALOGUE.viewer(name).at_each_step({}):
            figure.run()
            offered |= {figure.current_step.title}
            offered |= set(re.findall(r">([^<]+)<", figure.picture()["regions"]["controls"]))
    assert len(buttons) > 8
    assert buttons <= offered
