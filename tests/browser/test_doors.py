from playwright.sync_api import expect

from sim.experiments.doors import FirstRun, measure
from tests.browser.driving import Figure, state


def test_the_doors_tried_outlast_a_reload_but_not_starting_over(visit, server):
    page = state(visit(f"{server.url}?episode=doors&prose=0", reduced_motion="reduce"))
    lab = Figure(page, "doors")
    lab.settled()
    says, doors = lab.root.locator(".says"), lab.root.locator(".doorway button")
    first, second = measure(FirstRun(1)).new.doors[:2].tolist()
    expect(lab.root.locator(".doorway small").first).to_be_hidden()

    doors.nth(first - 1).dblclick(force=True)
    expect(says).to_contain_text("is locked. Your return can now be 0.8 at most.")
    state(page.reload() and page)
    lab.settled()
    expect(doors.nth(first - 1)).to_have_class("locked")
    doors.nth(first).press("Enter")
    expect(says).to_contain_text("opens. Your return is 0.8.")
    lab.press("Another room")
    doors.nth(second).click()
    expect(says).to_contain_text("Your average over 2 rooms is 0.9.")

    shared = Figure(state(visit(lab.text("Link"), reduced_motion="reduce")), "doors")
    expect(shared.root.locator(".says")).to_contain_text("Your average over 2 rooms is 0.9.")

    assert lab.press("Could I have known?").startswith("Of 384 possible rules")
    expect(doors.nth(second)).to_have_class("open")
    expect(lab.drawer("Table").get_by_text("Brackets hold")).to_be_hidden()  # votes have none
    lab.close_drawer()
    lab.drawer("More")
    lab.press("Start over")
    expect(says).to_contain_text("starts at 1")
    expect(doors.nth(first)).to_have_class("shut")
