"""Drawing, importing and saving a maze of one's own."""

import io
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

import mazegap
from sim.formats.code import encode
from tests.browser.driving import PHONE, Figure, state
from tests.browser.hosts import StaticHost

SAMPLES = Path(__file__).parents[1] / "sim" / "formats" / "samples"
SYMBOLS = SAMPLES.parent / "symbols"
OPEN_FIELD = encode(mazegap.read_maze("S....\n.....\n....G"))


class Editor(Figure):
    def place(self, row, col):
        canvas = self.root.get_by_role("application")
        canvas.evaluate("node => node.scrollIntoView({block: 'center'})")
        return canvas.locator("svg").evaluate(
            """(svg, [x, y]) => {
              const at = new DOMPoint(x, y).matrixTransform(svg.getScreenCTM());
              return [at.x, at.y];
            }""",
            [col, row],
        )

    def drag(self, start, end):
        mouse = self.root.page.mouse
        mouse.move(*self.place(*start))
        mouse.down()
        mouse.move(*self.place(*end))
        mouse.up()
        return self.settled()

    def unfold(self, name):
        details = self.root.locator(".editor details", has_text=name)
        if details.get_attribute("open") is None:
            details.locator("summary").click()
        return details

    def reopen(self):
        if self.step == "editor":
            self.press("Close editor")
            expect(self.root.get_by_role("application")).to_have_count(0)
        self.go("editor")

    @property
    def box(self):
        return self.unfold("Import or save").get_by_role("textbox")

    @property
    def maze(self):
        self.settled()
        return self.box.input_value().strip()

    @property
    def message(self):
        return self.root.locator("[data-edit=message]")

    def paste(self, text):
        self.box.fill(text)
        self.button("Import this text").click()

    def upload(self, content):
        file = {"name": "maze", "mimeType": "text/plain", "buffer": content}
        self.unfold("Import or save").locator("[type=file]").set_input_files(file)


@pytest.mark.parametrize(
    "name", ["maze-swap", "race", pytest.param("home-field", marks=pytest.mark.smoke)]
)
def test_drawing_with_mouse_and_keyboard(server, visit, name):
    page = state(visit(f"{server.url}?episode={name}&maze={OPEN_FIELD}"))
    editor = Editor(page, name)
    editor.settled()
    assert "no route" in editor.drag((0, 2), (2, 2))
    assert editor.maze == "S.#..\n..#..\n..#.G"
    assert "no route" not in editor.press("Undo")
    editor.drag((2, 4), (0, 4))
    assert editor.maze == "S...G\n.....\n....."
    for key in ("ArrowLeft", " ", "ArrowDown", "s", "ArrowDown", "g", "z"):
        editor.root.get_by_role("application").press(key)
    assert editor.maze == "...#G\n...S.\n....."
    expect(editor.message).to_have_text("Row 2, column 3: floor.")

    editor.reopen()
    assert editor.maze == "...#G\n...S.\n.....", "closing the editor loses nothing"
    with page.expect_download() as download:
        editor.button("Save as text").click()
    assert str(mazegap.read_maze(download.value.path())) == editor.maze
    assert Editor(state(visit(editor.text("Link"))), name).maze == editor.maze


def test_drawing_by_touch(server, visit):
    page = state(visit(f"{server.url}?episode=race&maze={OPEN_FIELD}", **PHONE))
    editor = Editor(page, "race")
    editor.settled()
    page.touchscreen.tap(*editor.place(1, 1))
    editor.unfold("Size").get_by_role("checkbox", name="Zoom").check()
    editor.choose("Start")
    page.touchscreen.tap(*editor.place(2, 0))
    assert editor.maze == ".....\n.#...\nS...G"


def test_a_drawn_maze_is_kept_and_a_link_keeps_its_own(server, visit):
    address = f"{server.url}?episode=maze-swap"
    page = state(visit(f"{address}&maze={OPEN_FIELD}"))
    editor = Editor(page, "maze-swap")
    editor.settled()
    editor.drag((1, 0), (1, 3))
    first = "S....\n####.\n....G"
    editor.press("Close editor")
    editor.press("New maze")
    editor.reopen()
    assert editor.maze == first

    page.goto(f"{address}&maze={OPEN_FIELD}")
    state(page)
    assert editor.maze == "S....\n.....\n....G"
    expect(editor.message).to_contain_text("Yours are under “Size and saved mazes”")
    editor.drag((0, 4), (0, 4))
    editor.drag((0, 3), (0, 3))
    editor.drag((0, 2), (0, 2))
    editor.press("Undo")

    page.goto(address)
    state(page)
    expect(editor.root.get_by_role("application")).to_have_count(0)
    editor.reopen()
    assert editor.maze == "S..##\n.....\n....G"
    menu = editor.unfold("Size").locator("[data-edit=kept]")
    expect(menu.locator("option")).to_contain_text(["Yours", "Yours", "The figure’s"])
    menu.select_option(index=1)
    assert editor.maze == first
    expect(editor.root.get_by_text("may not store")).to_be_hidden()


def test_no_press_or_reload_loses_what_was_drawn(server, visit):
    drawn = "S#...\n.#.#.\n.#.#.\n...#G"
    page = state(visit(f"{server.url}?episode=home-field&maze={encode(mazegap.read_maze(drawn))}"))
    editor = Editor(page, "home-field")

    def resize(side, size):
        editor.unfold("Size").get_by_label(side).fill(str(size))
        page.keyboard.press("Enter")
        return editor.maze

    assert resize("Rows", 2) == "S#...\n.#.#G"
    assert resize("Columns", 2) == "S#\n.G"
    resize("Rows", 4)
    assert resize("Columns", 5) == drawn

    resize("Rows", 2)
    page.evaluate("window.setTimeout = () => 1")  # so that the address cannot be written later
    page.mouse.click(*editor.place(0, 3))
    page.reload()
    state(page)
    assert editor.maze == "S#.#.\n.#.#G"
    drawn = "S#.#.\n.#.#.\n.#.#.\n...#G"
    assert resize("Rows", 4) == drawn

    editor.button("Undo").dblclick()
    editor.button("Redo").dblclick()
    assert editor.maze == drawn
    editor.button("Clear walls").dblclick()
    for length in range(11):
        editor.paste(text := f"S{'.' * length}G")
        expect(editor.box).to_have_value(f"{text}\n")
    editor.press("Undo")
    menu = editor.unfold("Size").locator("[data-edit=kept]")
    expect(menu.locator("option").first).to_contain_text("1×12")
    menu.select_option(index=12)
    assert editor.maze == drawn


@pytest.fixture
def course(tmp_path):
    with closing(StaticHost(tmp_path)) as host:
        yield host


def test_a_sandbox_says_what_it_forbids(server, course, visit):
    frame = f"{server.url}?episode=home-field&maze={OPEN_FIELD}"
    forbid = "Storage.prototype.setItem = () => { throw new DOMException('', 'SecurityError') }"
    html = f'<iframe sandbox="allow-scripts allow-same-origin" width=750 height=850 src="{frame}">'
    page = visit(course.foreign_page(html), script=forbid)
    editor = Editor(state(page.frame_locator("iframe")), "home-field")
    editor.settled()
    expect(editor.root.get_by_text("may not store your maze")).to_be_visible()
    editor.unfold("Size")
    editor.press("Clear walls")
    editor.root.get_by_role("application").press(" ")
    editor.reopen()
    assert editor.maze == "S....\n.#...\n....G"
    editor.button("Save as text").click()
    expect(editor.root.get_by_text("blocks downloads")).to_be_in_viewport()
    page.problems[:] = [each for each in page.problems if "allow-downloads" not in each]


def test_a_hidden_editor_edits_nothing(server, visit):
    page = state(visit(f"{server.url}?episode=home-field&maze={OPEN_FIELD}&hide=editor"))
    editor = Editor(page, "home-field")
    editor.settled()
    editor.root.locator(".picture .board").click()
    page.keyboard.press("s")
    editor.settled()
    assert OPEN_FIELD in editor.text("Link")
    expect(editor.root.get_by_role("application")).to_have_count(0)


def test_questions_and_warnings_come_with_their_remedies(server, visit):
    address = f"{server.url}?episode=home-field&maze={OPEN_FIELD}"
    editor = Editor(state(visit(address, **PHONE)), "home-field")
    kept = editor.maze
    editor.paste(ragged := "S..\n.#..\n..G")
    expect(editor.message).to_contain_text("line 2")
    expect(editor.message).to_be_in_viewport()
    editor.box.press("Control+End")
    editor.box.press("#")
    editor.drag((0, 1), (0, 1))
    editor.press("Undo")
    editor.root.page.reload()
    state(editor.root.page)
    expect(editor.root.get_by_label("Your text, not imported yet")).to_have_value(f"{ragged}#")

    pasted = (SYMBOLS / "O_walls_target_T.txt").read_text()
    editor.paste(pasted)
    expect(editor.message).to_contain_text("Not imported")
    editor.button("Show this maze").click()
    editor.box.press("x")
    assert editor.maze == kept
    editor.button("Back to your text").click()
    expect(editor.root.get_by_label("Your text, not imported yet")).to_have_value(pasted)
    editor.button("Import this text").click()
    for symbol, meaning in (("T", "Goal"), ("O", "Wall")):
        question = editor.root.get_by_role("radiogroup", name=f"What is “{symbol}”?")
        expect(question).to_be_in_viewport()
        question.get_by_role("radio", name=meaning).check()
    expect(editor.box).to_have_value(pasted.replace("O", "#").replace("T", "G"))

    warning = editor.root.locator("[data-edit=warning]")
    for name, flag, switch, shortest in (
        ("digits_zero_is_wall.txt", "--ones floor", "Read 1 as floor", 6),
        ("xy_ends.json", "--ends xy", "Read the ends as x, y", 9),
    ):
        editor.upload((SYMBOLS / name).read_bytes())
        expect(warning).to_contain_text(flag)
        remedy = editor.root.get_by_role("checkbox", name=switch)
        expect(warning).to_be_in_viewport()
        expect(remedy).to_be_in_viewport()
        remedy.check()
        expect(warning).to_be_empty()
        assert mazegap.read_maze(editor.maze).shortest == shortest

    editor.upload(b"S\xdbG\n...")
    editor.choose("Wall")
    expect(editor.box).to_have_value("S#G\n...\n")
    editor.paste("S,<b>,G\n0,0,0")
    expect(editor.root.get_by_text("What is “<b>”?")).to_be_visible()


def test_importing_and_sizes_in_the_browser(host, visit):
    page = state(visit(f"{host.url}embed/home-field.html"))
    editor = Editor(page, "home-field")
    editor.reopen()
    assert editor.maze == str(mazegap.generate_mazes(1)[0])

    for sample in sorted(path for path in SAMPLES.iterdir() if not path.name.startswith(".")):
        editor.upload(sample.read_text("utf-8-sig").encode("utf-16"))
        expect(editor.box).to_have_value(f"{mazegap.read_maze(sample)}\n")
    expect(editor.message).to_contain_text("Read")
    kept = editor.maze
    for refused, cause in (
        (b"S.\n.\xc2\xa7\n.G", "line 2, column 2"),
        (b"#" * 1_000_001, "over 1 MB"),
    ):
        editor.upload(refused)
        expect(editor.message).to_contain_text(cause)
        assert editor.maze == kept

    npy = io.BytesIO()
    np.save(npy, np.array([[0, 1, 0], [0, 0, 0]]))
    editor.upload(npy.getvalue())
    expect(editor.status).to_contain_text("Where is the start?")
    assert "Where is the goal?" in editor.drag((0, 2), (0, 2))
    assert "in 4 steps" in editor.drag((0, 0), (0, 0))
    assert editor.maze == "G#S\n..."

    editor.paste("S1\n1G")
    expect(editor.status).to_contain_text("no route")
    editor.root.get_by_role("checkbox", name="Read 1 as floor").check()
    expect(editor.status).to_contain_text("in 2 steps")

    for rows, cols in ((1, 2), (128, 128), (129, 128)):
        for side, size in (("Rows", rows), ("Columns", cols)):
            editor.unfold("Size").get_by_label(side).fill(str(size))
            page.keyboard.press("Enter")
        assert mazegap.read_maze(editor.maze).walls.shape == (min(rows, 128), cols)
    expect(editor.message).to_contain_text("from 1×2 to 128×128")
