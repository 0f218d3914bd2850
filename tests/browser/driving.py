"""Driving our pages as a reader would."""

import os
import re
import shutil

from playwright.sync_api import expect

EPISODES = ("home-field", "maze-swap", "diversity-dial", "gap-chart", "race")
PHONE = {"viewport": {"width": 320, "height": 640}, "has_touch": True, "is_mobile": True}
# Python never answers, and a page with figures waits for ever before it fetches any of it.
NO_PYTHON = """
window.Worker = class extends EventTarget { postMessage() {} };
if (window.Cache) {
  const { match } = Cache.prototype;
  Cache.prototype.match = function (url) {
    const isHeld = document.querySelector("[data-figure]") && !String(url).includes("pictures-");
    return isHeld ? new Promise(() => {}) : match.call(this, url);
  };
}"""

expect.set_options(timeout=20_000)


def launch(playwright, *flags, preferred="chromium"):
    """The machine's own Chromium if it has one, with every outside host unreachable."""
    chosen = os.environ.get("MAZEGAP_CHROMIUM", preferred)
    names = (chosen, "chromium", "chromium-browser", "google-chrome")
    return playwright.chromium.launch(
        executable_path=next(filter(None, map(shutil.which, names)), None),
        args=[
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
            *flags,
        ],
    )


def state(page, expected="ready"):
    expect(page.locator("html")).not_to_have_attribute("data-state", "loading", timeout=90_000)
    found = page.locator("html").get_attribute("data-state")
    assert found == expected, page.locator("#runtime-words").inner_text()
    return page


class Figure:
    """One figure of a page or frame."""

    def __init__(self, page, name):
        self.section = page.locator(f"section#{name}")
        self.root = self.section.locator(".figure")
        self.status = self.section.locator("[data-status]")

    def settled(self, finish=True):
        """Waits until the picture is of the current settings, and returns its sentence.

        A film is taken to its end first, unless `finish` is false.
        """
        self.root.scroll_into_view_if_needed()
        ready = self.section.locator(".figure:not(.outdated, .working, [data-stale])")
        expect(ready).to_be_visible(timeout=120_000)
        if finish:
            self.root.evaluate("root => root.matches('.playing') && root.figure.forward()")
        return self.status.inner_text()

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=isinstance(name, str))

    def press(self, name):
        self.button(name).click()
        return self.settled()

    def next(self):
        return self.press(re.compile("^Next: "))

    def go(self, step):
        """To a step that has been reached, or one under Go further."""
        self.root.locator(f".dots [value={step}], [data-further={step}]").click()
        return self.settled()

    def choose(self, name):
        self.root.get_by_role("radio", name=name, exact=True).check()
        return self.settled()

    def select(self, menu, option):
        self.root.get_by_role("combobox", name=menu, exact=True).select_option(label=option)
        return self.settled()

    def toggle(self, name):
        self.root.get_by_role("checkbox", name=name, exact=True).click()
        return self.settled()

    def slider(self, name):
        return self.root.get_by_role("slider", name=name)

    def slide(self, name, key):
        self.slider(name).press(key)
        return self.settled()

    def drawer(self, name):
        """Opens More, How this works or Share, or one of Share's panes, and returns it."""
        is_pane = name not in ("More", "How this works", "Share")
        summary = self.root.locator(".tools > * > summary", has_text="Share" if is_pane else name)
        details = summary.locator("..")
        if details.get_attribute("open") is None:
            summary.click()
        if not is_pane:
            return details
        details.get_by_role("radio", name=name, exact=True).check()
        return details.locator(f"[data-pane={name.lower()}]")

    def close_drawer(self):
        for summary in self.root.locator(".tools > [open] > summary").all():
            summary.click()

    def text(self, name):
        """What Share's CSV, Python, Link or Embed pane holds."""
        block = self.drawer(name).locator("pre")
        expect(block).not_to_be_empty()
        text = block.text_content()
        self.close_drawer()
        return text

    def plays_its_film(self):
        """By each of the strip's controls, to the end."""
        frame = self.slider("Frame")
        frame.press("Home")
        self.button("Next frame").click()
        expect(frame).to_have_value("1")
        self.root.get_by_role("combobox", name="Speed").select_option("16")
        self.button("Play").click()
        expect(self.button("Replay")).to_be_visible()
        expect(frame).to_have_value(frame.get_attribute("max"))

    @property
    def step(self):
        return self.root.get_attribute("data-step")

    @property
    def phase(self):
        """asking, playing or told."""
        return self.root.get_attribute("data-phase")

    @property
    def frame(self):
        return int(self.root.locator("[data-act=seek]").input_value())
