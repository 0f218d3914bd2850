"""Records docs/mazegap.gif from a built site: `python -m tests.animation site`."""

import io
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from tests.browser import driving
from tests.browser.hosts import StaticHost

FILE = Path(__file__).parent.parent / "docs" / "mazegap.gif"


def record(page, address):
    """Yields how long to hold each picture, in milliseconds, once the page shows it."""
    for mazes in (4, 256):
        page.goto(f"{address}embed/playground.html?prose=0&n={mazes}")
        figure = driving.Figure(driving.state(page), "playground")
        figure.settled()
        strip = figure.slider("Frame")
        last = int(strip.get_attribute("max"))
        for frame in (*range(0, last, max(last // 14, 1)), last):
            strip.fill(str(frame))
            figure.settled(finish=False)
            yield 2400 if frame == last else 260


if __name__ == "__main__":
    host, frames, times = StaticHost(Path(sys.argv[1])), [], []
    with sync_playwright() as playwright:
        options = {"viewport": {"width": 1000, "height": 600}, "reduced_motion": "reduce"}
        page = driving.launch(playwright).new_page(**options)
        for time in record(page, host.url):
            page.evaluate("document.activeElement.blur()")
            shot = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
            frames.append(shot.quantize(128, Image.Quantize.FASTOCTREE))
            times.append(time)
    host.close()
    frames[0].save(FILE, save_all=True, append_images=frames[1:], duration=times, loop=0)
