import csv
import io

import mazegap
from tests.browser.driving import Figure, state


def test_it_asks_first_and_plays_wholly_without_python_at_any_seed(host, visit):
    page = state(
        visit(f"{host.url}embed/full-scale.html?seed=7", "delete window.WebAssembly"), "failed"
    )
    figure = Figure(page, "full-scale")
    assert "5.7" not in figure.settled()
    assert "Unseen" not in figure.root.locator(".picture").inner_text()
    assert "9.4 in its own levels, but 5.7" in figure.press("Show new levels")
    figure.next()
    assert "10.0 in new levels" in figure.press("Show unlimited levels")
    assert figure.next().startswith("14 of 16")
    assert figure.press("Leaper").startswith("No clear gap: 6.4")
    figure.choose("Hard")
    assert figure.select("Game", "Heist").startswith("It earns 3.8")
    exported = list(csv.reader(io.StringIO(figure.text("CSV"))))
    expected = mazegap.FullScale(game="heist", difficulty="hard").table().to_csv()
    assert exported == list(csv.reader(io.StringIO(expected)))
    link = figure.text("Link")
    assert figure.press("Back to all").startswith("15 of 16")
    linked = Figure(visit(link, "delete window.WebAssembly"), "full-scale")
    assert linked.settled().startswith("It earns 3.8")
