"""Drawing, importing and saving a maze of one's own."""

import io
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

import sim
from sim.formats.code import encode
from tests.browser.driving import PHONE, Figure, state

SAMPLES = Path(__file__).parents[1] / "sim" / "mazes" / "samples"
OPEN_FIELD = encode(sim.read_maze("S....\n.....\n....G"))


class Editor(Figure):
    def place(self, row, col):
        canvas = self.root.get_by_role("application")
        canvas.scroll_into_view_if_needed()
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

    @property
    def box(self):
        return self.drawer("Import or save").get_by_role("textbox")

    @property
    def maze(self):
        self.settled()
        return self.box.input_value().strip()

    @property
    def message(self):
        return self.root.locator("[data-edit=message]")

    def upload(self, content):
        file = {"name": "maze", "mimeType": "text/plain", "buffer": content}
        self.drawer("Import or save").locator("[type=file]").set_input_files(file)


@pytest.mark.parametrize("name", ["home-field", "maze-swap", "race"])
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

    editor.press("Close editor")
    editor.press("Your own maze")
    assert editor.maze == "...#G\n...S.\n.....", "closing the editor loses nothing"
    with page.expect_download() as download:
        editor.button("Save as text").click()
    assert str(sim.read_maze(download.value.path())) == editor.maze
    assert Editor(state(visit(editor.text("Link"))), name).maze == editor.maze


def test_drawing_by_touch(server, visit):
    page = state(visit(f"{server.url}?episode=race&maze={OPEN_FIELD}", **PHONE))
    editor = Editor(page, "race")
    editor.settled()
    page.touchscreen.tap(*editor.place(1, 1))
    editor.root.get_by_role("checkbox", name="Zoom").check()
    editor.choose("Start")
    page.touchscreen.tap(*editor.place(2, 0))
    assert editor.maze == ".....\n.#...\nS...G"


def test_importing_and_sizes_in_the_browser(host, visit):
    page = state(visit(f"{host.url}embed/home-field.html"))
    editor = Editor(page, "home-field")
    editor.press("Your own maze")
    assert editor.maze == str(sim.generate_mazes(1)[0])

    for sample in sorted(path for path in SAMPLES.iterdir() if not path.name.startswith(".")):
        editor.upload(sample.read_text("utf-8-sig").encode("utf-16"))
        expect(editor.box).to_have_value(f"{sim.read_maze(sample)}\n")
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

    editor.box.fill("S1\n1G")
    editor.button("Import this text").click()
    expect(editor.status).to_contain_text("no route")
    editor.root.get_by_role("checkbox", name="Read 1 as floor").check()
    expect(editor.status).to_contain_text("in 2 steps")

    for rows, cols in ((1, 2), (128, 128), (129, 128)):
        for side, size in (("Rows", rows), ("Columns", cols)):
            editor.root.get_by_label(side).fill(str(size))
            page.keyboard.press("Enter")
        assert sim.read_maze(editor.maze).walls.shape == (min(rows, 128), cols)
    expect(editor.message).to_contain_text("from 1×2 to 128×128")
