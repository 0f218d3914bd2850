from playwright.sync_api import expect

from tests.browser.driving import Figure, state


def opened(visit, server, name, query):
    page = state(visit(f"{server.url}?episode={name}&prose=0&{query}", reduced_motion="reduce"))
    lab = Figure(page, name)
    lab.settled()
    return page, lab


def test_offlines_learners_are_under_more_and_can_be_watched(visit, server):
    _, lab = opened(visit, server, "offline", "runs=1&stage=3")
    expect(lab.root.get_by_role("combobox", name="Learner")).to_be_hidden()
    expect(lab.drawer("More").get_by_role("option")).to_have_count(9)
    assert ", and IQL " in lab.select("Learner", "IQL")
    lab.close_drawer()
    lab.press("Watch a test")
    expect(lab.root.locator(".picture .character")).to_have_count(2)
    lab.press("Back")
    expect(lab.root.locator(".chart:visible")).to_have_count(1)


def test_remedies_address_holds_the_n_on_screen(visit, server):
    page, lab = opened(visit, server, "remedies", "runs=1&remedy=regret&n=50")
    expect(lab.root.locator(".question")).to_contain_text("64 mazes")
    page.wait_for_url("**n=64**")
    lab.slide("Training mazes", "Home")
    expect(lab.root.locator(".controls")).to_contain_text("the very same agent as its baseline")
    lab.select("Remedy", "Imagined mazes")
    lab.slide("Training mazes", "ArrowRight")
    page.wait_for_url("**n=2**")
    lab.drawer("More")
    lab.choose("Wide view")  # which has no result for 2 mazes
    expect(lab.root.locator(".question")).to_contain_text("network with 1 maze?")
    page.wait_for_url(lambda address: "learner=wide" in address and "n=2" not in address)
    lab.choose("Vote table")  # brings back the step's own remedy
    expect(lab.root.locator(".question")).to_contain_text("help with 8 mazes?")
    expect(lab.root.locator("select[data-setting=remedy]")).to_have_value("action-noise")
