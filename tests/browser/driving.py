"""Driving our pages as a reader would."""

import os
import shutil

from playwright.sync_api import expect

EPISODES = ("home-field", "maze-swap", "diversity-dial", "gap-chart", "race")
PHONE = {"viewport": {"width": 320, "height": 640}, "has_touch": True, "is_mobile": True}

_HURRY = """async (root) => {
  if (!root.classList.contains("playing")) return;
  const speed = root.querySelector("[data-act=speed]");
  const set = (value) => {
    speed.value = value;
    speed.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const before = speed.value;
  set(16);
  while (root.classList.contains("playing")) await new Promise(requestAnimationFrame);
  set(before);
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

        An animation is played to its end first, quickly, unless `finish` is false.
        """
        self.root.scroll_into_view_if_needed()
        expect(self.section.locator(".figure:not(.outdated):not([data-stale])")).to_be_visible()
        expect(self.root.locator(".work")).to_be_hidden(timeout=120_000)
        if finish:
            self.root.evaluate(_HURRY)
        return self.status.inner_text()

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def press(self, name):
        self.button(name).click()
        return self.settled()

    def choose(self, name):
        self.root.get_by_role("radio", name=name, exact=True).check()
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
        summary = self.root.locator("summary", has_text=name).first
        details = summary.locator("..")
        if details.get_attribute("open") is None:
            summary.click()
        return details

    def text(self, name):
        """What the CSV, Python, Link or Embed drawer holds."""
        block = self.drawer(name).locator("pre")
        expect(block).not_to_be_empty()
        return block.text_content()

    def pauses_and_steps(self, last):
        self.root.get_by_role("combobox", name="Speed").select_option("0.25")
        self.button("Replay").click()
        self.button("Pause").click()
        paused = self.frame
        assert paused < last
        self.button("Step").click()
        assert self.frame == paused + 1

    def has_an_image_and_fits_a_phone(self):
        expect(self.drawer("Image").locator("img")).to_be_visible()
        expect(self.root.locator("[data-failure]")).to_be_hidden()
        self.root.page.set_viewport_size({"width": 320, "height": 640})
        assert self.root.page.evaluate("document.documentElement.scrollWidth") == 320

    @property
    def frame(self):
        return int(self.slider("Frame").input_value())
