"""The site that `./run` serves first."""

import pytest

from app.site import build, results
from episodes import CATALOGUE
from tests.browser.driving import Figure, state
from tests.browser.hosts import StaticHost


@pytest.mark.smoke
def test_a_draft_works_without_any_built_result(tmp_path, monkeypatch, visit):
    monkeypatch.setattr(results, "is_kept", lambda *_: False)
    build(CATALOGUE, tmp_path, codes=(), draft=True)
    host = StaticHost(tmp_path)
    for name in ("diversity-dial", "shortcut"):
        assert Figure(state(visit(f"{host.url}embed/{name}.html?stage=7")), name).settled()
    host.close()
