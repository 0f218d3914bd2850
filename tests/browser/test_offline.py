"""After one visit the site needs no network, and a new build replaces the old one whole."""

import json
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.driving import Figure, state
from tests.browser.hosts import StaticHost

STORED = """async () => (await Promise.all((await caches.keys()).map(async (name) =>
  [name, ...(await (await caches.open(name)).keys()).map(({ url }) => url)]))).flat().join(" ")"""


DAMAGE = """async () => {
  const store = await caches.open((await caches.keys()).find((name) => name.includes("files")));
  for (const request of await store.keys()) {
    if (!/assets.(labs|numpy)\\./.test(request.url)) continue;
    const bytes = new Uint8Array(await (await store.match(request)).arrayBuffer());
    bytes[100] ^= 1;
    await store.put(request, new Response(bytes));
  }
}"""


def next_build(folder):
    """Turns a copy of the site into another build, whose code has another name."""
    build = json.loads(re.match(r"const BUILD = (.*);", (folder / "sw.js").read_text())[1])
    code = next(folder.glob("assets/mazegap.*"))
    code.rename(code.with_name("mazegap.new.bin"))
    for name in ("sw.js", *build["pages"]):
        text = (folder / name).read_text().replace(code.name, "mazegap.new.bin")
        (folder / name).write_text(text.replace(build["id"], "new-build"))
    return build["id"], code.name


@pytest.mark.smoke
def test_offline_and_the_next_build(site, tmp_path, visit):
    host = StaticHost(shutil.copytree(site, tmp_path / "site"))
    host.redirects = True
    try:
        page = state(visit(host.url, service_workers="allow"))
        expect(page.locator("#runtime-words")).to_contain_text("works offline")
        page.context.new_cdp_session(page).send("Network.clearBrowserCache")
        host.log.clear()
        page.reload()
        state(page)
        assert host.sent("assets/") == 0, "a repeat visit downloads no runtime"

        old_id, old_code = next_build(host.folder)
        page.evaluate(DAMAGE)  # one file that this page needs, and one that only sw.js looks at
        page.reload()
        state(page)
        for _ in range(150):
            stored = page.evaluate(STORED)
            if old_id not in stored and old_code not in stored:
                break
            page.wait_for_timeout(200)
        assert "new-build" in stored
        assert old_id not in stored
        assert old_code not in stored
        fetched = [Path(path).name.split(".")[0] for path, _ in host.log if "assets/" in path]
        assert sorted(fetched) == ["labs", "mazegap", "numpy"]
    finally:
        host.close()

    page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    page.goto(host.url + "embed/race.html?seed=3")  # a page that was never visited
    race = Figure(state(page), "race")
    race.press("Start the race")
    race.press("New race")
    expect(race.root.locator(".picture").get_by_text("Race 2", exact=True)).to_be_visible()
    assert "new-build" in page.content()
    page.goto(host.url + "labs")  # where the host would have redirected to
    state(page)
    page.problems[:] = [line for line in page.problems if "fetching the script" not in line]
