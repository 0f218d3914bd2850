"""Records docs/mazegap.gif from a built site: `python -m tests.animation site`."""

import io
import sys
from pathlib import Path

from PIL import Image  # which Bokeh brings
from playwright.sync_api import sync_playwright

from tests.browser import driving
from tests.browser.hosts import StaticHost

FILE = Path(__file__).parent.parent / "docs" / "mazegap.gif"


def record(page, address):
    """Yields how long to hold each picture, in milliseconds, once the page shows it."""

    def opened(name, query):
        page.goto(f"{address}embed/{name}.html?prose=0&{query}")
        figure = driving.Figure(driving.state(page), name)
        figure.settled()
        return figure

    for name, query, every in (("home-field", "stage=1", 2), ("maze-swap", "stage=1", 1)):
        strip = opened(name, query).slider("Frame")
        last = int(strip.get_attribute("max"))
        for frame in (*range(0, last, every), last):
            strip.fill(str(frame))
            yield 1600 if frame == last else 130 if every == 2 else 500
    dial = opened("diversity-dial", "stage=1")
    for stop in range(0, 14, 2):
        dial.slider("Training mazes").fill(str(stop))
        dial.settled()
        yield 1800 if stop == 12 else 550


if __name__ == "__main__":
    host, frames, times = StaticHost(Path(sys.argv[1])), [], []
    with sync_playwright() as playwright:
        options = {"viewport": {"width": 750, "height": 450}, "reduced_motion": "reduce"}
        page = driving.launch(playwright).new_page(**options)
        for time in record(page, host.url):
            page.evaluate("document.activeElement.blur()")
            shot = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
            frames.append(shot.quantize(128, Image.Quantize.FASTOCTREE))
            times.append(time)
    host.close()
    frames[0].save(FILE, save_all=True, append_images=frames[1:], duration=times, loop=0)
