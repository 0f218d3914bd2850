"""Plays an episode in a real JupyterLab."""

import secrets
import subprocess
import sys

import nbformat
import pytest
from playwright.sync_api import expect

import mazegap
from tests.browser.hosts import ROOT, free_port
from tests.browser.test_smoke import connect

pytestmark = pytest.mark.smoke

CELLS = (
    f"import sys; sys.path.insert(0, {str(ROOT)!r})\nimport panel as pn\npn.extension(inline=True)",
    "from mazegap import DiversityDial, HomeField\ndial = DiversityDial(n=16, seed=7)\ndial",
    "HomeField()",
    "print('n is', dial.n, 'and unseen', dial.result.rows[0]['unseen']); dial.n = 2",
)


@pytest.fixture
def notebook(tmp_path, monkeypatch):
    cells = [nbformat.v4.new_code_cell(source) for source in CELLS]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), tmp_path / "play.ipynb")
    for folder in ("CONFIG", "DATA", "RUNTIME"):
        monkeypatch.setenv(f"JUPYTER_{folder}_DIR", str(tmp_path / folder))
    port, token = free_port(), secrets.token_hex()
    options = [
        f"--port={port}",
        f"--IdentityProvider.token={token}",
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"]
    lab = subprocess.Popen([*command, *options], cwd=tmp_path)
    connect(port).close()
    yield f"http://127.0.0.1:{port}/lab/tree/play.ipynb?token={token}"
    lab.terminate()
    lab.wait()


def test_episodes_play_in_jupyterlab(notebook, visit, tmp_path):
    page = visit(notebook, viewport={"width": 1300, "height": 2200})
    page.set_default_timeout(120_000)
    page.get_by_text("| Idle").wait_for()

    def run_cell(number):
        cell = page.locator(".jp-CodeCell").nth(number)
        cell.locator(".cm-content").click()
        page.keyboard.press("Control+Enter")
        cell.locator(".jp-InputPrompt", has_text=f"[{number + 1}]").wait_for()
        return cell

    run_cell(0)
    dial, home = (run_cell(number).locator(".figure") for number in (1, 2))
    home.get_by_role("button", name="Train", exact=True).click()
    expect(home.get_by_role("status")).to_contain_text("is ready to run")

    slider = dial.get_by_role("slider", name="Training mazes")
    slider.press("End")
    table = mazegap.DiversityDial(seed=7, n=1024).table()
    expect(dial.locator("[data-text=csv]")).to_have_text(table.to_csv())
    expect(run_cell(3)).to_contain_text(f"n is 1024 and unseen {table.rows[0]['unseen']}")
    expect(slider).to_have_attribute("aria-valuetext", "2")
    page.screenshot(path=tmp_path / "jupyterlab.png")
    # JupyterLab logs errors of its own. A request to an outside host is still ours to answer for.
    page.problems[:] = [line for line in page.problems if line.startswith("asked")]
