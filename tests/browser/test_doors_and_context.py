import pytest
from playwright.sync_api import expect

from episodes.labs.doors import Settings, Shown
from tests.browser.driving import Figure, state

SCREENS = [{"width": 375, "height": 667}, {"width": 750, "height": 450}]


def opened(visit, server, name, screen, query=""):
    address = f"{server.url}?episode={name}&prose=0{query}"
    figure = Figure(state(visit(address, reduced_motion="reduce", viewport=screen)), name)
    figure.settled()
    return figure


@pytest.mark.parametrize("screen", SCREENS)
def test_doors_as_a_reader_plays_it(visit, server, screen):
    lab = opened(visit, server, "doors", screen)
    says, rules, lanes = (lab.root.locator(part) for part in (".says", ".at-rules svg", ".lanes"))
    for answer in (
        rules,
        lanes,
        lab.root.locator(".chart"),
        lab.root.locator(".doorway small").first,
    ):
        expect(answer).to_be_hidden()

    first, second = (Shown(Settings(room=room)).door for room in (1, 2))
    doors = lab.root.locator("[data-door]")
    doors.nth(first - 1).click()
    doors.nth(first - 1).click(force=True)
    expect(says).to_contain_text("is locked. The most that you can earn now is 0.80")
    doors.nth(first).press("Enter")
    expect(says).to_contain_text("on try 2. Your return is 0.80")
    lab.press("Another room")
    expect(says).to_contain_text("Try a door")
    doors.nth(second).click()
    expect(says).to_contain_text("Your mean over 2 rooms is 0.90")

    before = lab.press("Show the rules that fit")
    expect(rules).to_be_in_viewport(ratio=0.9)
    after = lab.press("Add a training room")
    assert int(after.split()[0]) < int(before.split()[0])
    expect(lab.button("Add a training room")).to_be_focused()
    expect(doors.nth(second)).to_have_class("open")
    assert lab.slide("Training rooms", "Home").startswith("96 of the 384")

    assert "stuck in" in lab.press("Next: let four policies try")
    expect(lanes).to_be_in_viewport(ratio=0.9)
    lab.slider("Frame").fill("0")
    expect(lanes).not_to_contain_text("Out on try")
    assert "less than Random's" in lab.press("Next: average over many rooms")
    expect(lab.root.locator(".chart")).to_be_in_viewport(ratio=0.9)

    assert "Which door opens?" in lab.press("Start over")
    expect(says).to_contain_text("Try a door")
    expect(rules).to_be_hidden()


@pytest.mark.parametrize("screen", SCREENS)
def test_context_as_a_reader_plays_it(visit, server, screen):
    lab = opened(visit, server, "context", screen, "&runs=1&stage=0")
    gold = lab.root.locator(".board path[data-frames]")
    for answer in (gold, lab.root.locator(".stat").first, lab.root.locator(".board [data-in]")):
        expect(answer).to_be_hidden()
    lab.slider("Your guess").fill("73")

    def score(sentence):
        expect(lab.root.locator(".board").last).to_be_in_viewport(ratio=0.9)
        return int(sentence.split("perfect in ")[1].split("%")[0])

    assert score(lab.press("Hand it the demonstration")) > 90
    expect(lab.root.locator(".stat", has_text="your guess")).to_contain_text("73%")
    lab.slider("Frame").fill("0")
    at_the_start = gold.get_attribute("d")
    lab.button("Step").click()
    expect(gold).not_to_have_attribute("d", at_the_start)
    expect(lab.root.locator(".commentary")).to_contain_text("demonstration's step 2,")

    assert score(lab.press("Next: hand it a wrong one")) < 25
    assert 25 < score(lab.press("Next: change its training")) < 65
    assert score(lab.press("Next: train it on only 4 mazes")) < 25
    assert score(lab.slide("Training mazes", "End")) > 90
    assert score(lab.choose("Another maze's")) < 25
