import json
import math
import re
from html import unescape
from xml.etree import ElementTree

import numpy as np
import pytest

import sim
from episodes import CATALOGUE
from episodes.labs import offline, remedies, shared, shift_pictures
from sim.agents.controls import Compass
from sim.experiments.offline import LEARNERS
from sim.experiments.remedies import REMEDIES
from sim.mazes.generate import cached
from sim.measure.shifts import SHIFTS
from sim.settings import as_text
from sim.world.disturbances import Slip
from sim.world.rollout import rollout

QUICK = {"seed": 31, "runs": 2}


def show(figure, seconds=math.inf, **values):
    return figure.work_on({key: as_text(value) for key, value in values.items()}, seconds)


def pictures(figure, **values):
    """The body of every partial result, then of the whole."""
    while True:
        reply = show(figure, seconds=0, **values)
        if "regions" in reply:
            yield reply["regions"]["body"]
        if not reply["more"]:
            return


def stats(body):
    found = re.findall(r'class="stat result"><b[^>]*>(.*?)</b><span>(.*?)</span>', body)
    return {meaning: value for value, meaning in found}


def layout(body):
    return re.findall(r'class="(?:block|column|maze|chart|player)\b|data-control="[\w-]+"', body)


@pytest.mark.parametrize("name", CATALOGUE.labs)
def test_every_partial_result_draws_in_the_same_layout(name):
    bodies = list(pictures(CATALOGUE.figure(name), seed=30, runs=2))
    assert len(bodies) > 5
    assert all(layout(body) == layout(bodies[-1]) for body in bodies)
    assert "…" in stats(bodies[0]).values()
    assert "…" not in stats(bodies[-1]).values()


@pytest.mark.parametrize("name", CATALOGUE.labs)
def test_every_view_choice_draws_without_computing_again(name):
    figure = CATALOGUE.figure(name)
    csv, result = show(figure, **QUICK)["regions"]["csv"], figure.result
    assert unescape(csv) == sim.experiment(name, **QUICK).to_csv()
    computed = sim.experiment(name, **QUICK).settings
    for key, setting in figure.Settings.declared().items():
        if key in computed:
            continue
        ends = (0, 1) if setting.kind == "switch" else (setting.low, setting.high)
        bodies = [show(figure, **QUICK, **{key: value}) for value in setting.options or ends]
        assert all("has no result at" in note for reply in bodies for note in reply["notes"])
        assert len({reply["regions"]["body"] for reply in bodies}) == len(bodies), key
        assert figure.result is result
    body = show(figure, **QUICK)["regions"]["body"]
    why = re.search(r"one of the \d+ of \d+ that ([\w ]+)", body)[1]
    goals = {"fail": 0, "neither solves": 0, "both solve": 2}.get(why, 1)
    assert body.count("The agent reached the goal") == goals
    assert ElementTree.fromstring(figure.image("Title")).tag.endswith("svg")


@pytest.mark.parametrize(
    ("name", "values", "words"),
    [
        ("shortcut", {"n": 3, "cover_walls": 1, "clock": -1}, "walls covered and the clock 1 step"),
        ("shortcut", {"n": 256, "cover_timer": 1, "clock": 10, "pick": 40}, "the timer covered."),
        ("shift-test", {"n": 1, "shift": "shove", "randomized": 1}, "nothing to add"),
        ("offline", {"n": 256, "transitions": 1500, "data": "mixed", "pick": 40}, "1,500 steps"),
        ("remedies", {"remedy": "regret", "n": 1}, "no clear change"),
    ],
)
def test_settings_at_their_limits_draw(name, values, words):
    assert words in show(CATALOGUE.figure(name), seed=32, runs=1, **values)["regions"]["status"]


@pytest.mark.parametrize(
    ("name", "given", "used"),
    [
        ("shift-test", {"shift": "shove", "level": 3.4}, {"level": "4"}),
        ("remedies", {"n": 50}, {"n": "64"}),
        ("offline", {"checkpoint": 5000}, {"checkpoint": "4000"}),
        ("shortcut", {"pick": 9}, {"pick": "2"}),
    ],
)
def test_a_link_between_two_results_shows_the_nearer(name, given, used):
    assert used.items() <= show(CATALOGUE.figure(name), 0, **QUICK, **given)["values"].items()


@pytest.mark.parametrize(
    ("name", "values", "meaning"),
    [
        ("shift-test", {"shift": "swapped-controls", "level": 1}, "solved, shifted"),
        ("remedies", {"n": 64}, "remedy"),
        ("offline", {"checkpoint": 20_000, "transitions": 3000}, "online, seen"),
    ],
)
def test_what_is_shown_is_computed_first_and_no_number_changes(name, values, meaning):
    figure = CATALOGUE.figure(name)
    bodies = list(pictures(figure, seed=33, runs=1, **values))
    assert stats(bodies[3])[meaning] == stats(bodies[-1])[meaning] != "…"
    offline.offline._kept.cache_clear()
    computed = {key: value for key, value in values.items() if key == "transitions"}
    assert figure.result.rows() == list(sim.experiment(name, seed=33, runs=1, **computed).rows)


@pytest.mark.parametrize("name", CATALOGUE.labs)
def test_a_guess_stands_only_beside_the_result_it_is_about(name):
    figure = CATALOGUE.figure(name)
    before = next(pictures(figure, **QUICK, guess=73))
    assert not {"your guess", "the answer"} & stats(before).keys()
    sets = json.loads(unescape(re.search(r'"answer" data-set="(.*?)"', before)[1]))
    assert sets["pick"] == "0"
    after = next(pictures(figure, **QUICK, **sets, guess=73))
    first_block = stats(after.split('class="block"')[1])
    assert first_block["your guess"] == "73%" and "the answer" in first_block


@pytest.mark.parametrize(
    ("pick", "outcomes", "expected"),
    [
        (0, [True, False, False], (1, ": one of the 2 of 3 that fail")),
        (0, [False, True, True, False, True], (1, ": one of the 3 of 5 that succeed")),
        (0, [True, False, False, True], (0, ": one of the 2 of 4 that succeed")),
        (0, [False], (0, "")),
        (0, [], (0, "")),
        (1, [True, False, False], (0, "")),
    ],
)
def test_the_watched_episode_is_the_first_with_the_commonest_outcome(pick, outcomes, expected):
    assert shared.watched(pick, outcomes) == expected


def test_every_shift_learner_and_remedy_is_offered():
    assert list(shift_pictures.NAMES) == list(shift_pictures.CHANGES) == list(SHIFTS)
    assert list(offline.NAMES) == list(offline.METHODS) == list(LEARNERS)
    assert list(remedies.NAMES) == list(REMEDIES)


@pytest.mark.parametrize("randomized", [False, True])
def test_the_report_card_agrees_with_the_table_at_every_severity(randomized):
    figure = CATALOGUE.figure("shift-test")
    column, prefix = ("randomized", "randomized_") if randomized else ("success", "")
    for row in sim.experiment("shift-test", **QUICK).rows:
        view = {"shift": row["shift"], "level": row["level"], "randomized": randomized}
        body = show(figure, **QUICK, **view)["regions"]["body"]
        line = re.search(r'<tr aria-current="true">.*?</tr>', body)[0]
        solved, level, regime, gap, _, _, hits, recovery = re.findall("<td>(.*?)</td>", line)
        assert solved.startswith(f"{round(100 * row[column])}% (")
        assert level.startswith(f"{row['level']:g} move") or level == f"{row['level']:.0%}"
        assert regime == row[f"{prefix}regime"]
        assert gap.endswith("*") == (row["shift"] == "density")
        assert int(gap.rstrip("*")) == pytest.approx(100 * row[f"{prefix}gap"], abs=1.01)
        assert float(hits) == pytest.approx(row[f"{prefix}wall_hits"], abs=0.051)
        assert (recovery == "–") == (row[f"{prefix}recovery_steps"] is None)


def test_slips_are_marked_where_the_world_changed_the_move():
    class Watched(Slip):
        def act(self, senses, moves):
            changed.append(super().act(senses, np.full(1, -1))[0] != -1)
            return super().act(senses, moves)

    changed, world = [], Watched(0.3, 5)
    episodes = rollout(Compass(), cached(5, "test", 1), 5, world=world)
    _, marks = shift_pictures.disturbances(world, episodes, 0)
    frames = [int(re.search(r'data-in="(\d+)"', m)[1]) for m in marks if "--unseen" in m]
    assert frames == [step + 1 for step, slipped in enumerate(changed) if slipped] != []


# What the prose says must be true of the page as it opens, and of other mazes too.
@pytest.fixture(params=[1, 41])
def table(request):
    def rows(name, *key, **settings):
        found = sim.experiment(name, seed=request.param, **settings).rows
        return {tuple(row[column] for column in key): row for row in found}

    return rows


def test_the_shortcut_prose(table):
    rows = table("shortcut", "n", clock=3)
    one, many = rows[1,], rows[256,]
    assert one["seen"] == 1 and min(one["walls_masked"], one["compass_masked"]) > 0.8
    assert 0.25 <= one["timer_masked"] <= 0.67 and 0.25 <= one["tampered"] <= 0.67
    assert one["unseen"] < one["untrained"] + 0.08
    assert many["timer_masked"] == pytest.approx(many["seen"], abs=0.05)
    assert many["unseen"] > 0.7 and many["compass_masked"] < 0.2


def test_the_shift_test_prose(table):
    rows = table("shift-test", "shift", "level")
    painted, fifth = rows["floor-colour", 1], rows["unseen-colour", 1]
    assert painted["success"] == painted["untrained"] and painted["randomized"] > 0.8
    assert fifth["randomized"] == fifth["untrained"]
    assert rows["floor-colour", 0]["success"] > rows["floor-colour", 0.25]["success"] + 0.1
    assert rows["floor-colour", 0.25]["success"] > painted["success"] + 0.1
    for level in (0.15, 0.3):
        noisy = rows["sensor-noise", level]
        assert noisy["randomized"] > noisy["success"] + 0.18
    swapped = [row for (shift, _), row in rows.items() if shift == "swapped-controls"]
    assert swapped[0]["randomized"] < swapped[0]["success"] - 0.15
    assert all(row["randomized"] < row["success"] + 0.03 for row in swapped)


def test_the_offline_prose(table):
    rows = table("offline", "learner", "n", "transitions")
    cloning = rows["bc", 40, 10_000]
    assert all(rows[name, 40, 10_000]["unseen"] < cloning["unseen_high"] for name in LEARNERS)
    assert rows["bc", 4, 40_000]["unseen"] == pytest.approx(rows["bc", 4, 4000]["unseen"], abs=0.03)
    assert rows["bc", 64, 4000]["unseen"] > 0.75
    early, late = ([rows[name, 40, at] for name in ("bc", "reinforce")] for at in (1000, 160_000))
    assert early[0]["seen"] > early[1]["seen"] and late[0]["seen"] < late[1]["seen"]
    assert late[1]["unseen"] < late[0]["unseen_high"]


def test_random_play_in_one_maze_as_the_button_sets_it():
    figure = CATALOGUE.figure("offline")
    for _ in pictures(figure, **offline.ONE_MAZE):
        if len(figure.result.bars) > 1:
            break
    cloning, q_learning = figure.result.bars[:2]
    assert cloning.seen.value < 0.1 and q_learning.seen.value > 0.5 > 0.05 > q_learning.unseen.value
    watched = [q_learning.episode("seen", number) for number in range(40)]
    solved = [episodes.solved[place] for episodes, place in watched]
    assert np.mean(solved) == pytest.approx(q_learning.seen.value, abs=0.1)


def test_the_remedies_prose(table):
    rows = table("remedies", "remedy", "n")
    assert rows["symmetry", 1]["unseen"] > 2 * rows["symmetry", 1]["baseline"]
    assert min(rows[remedy, 8]["gain_low"] for remedy in ("more-mazes", "symmetry")) > 0.1
    assert rows["action-noise", 1]["gain"] < 0.06
    assert all(row["gain"] < 0.07 for (remedy, _), row in rows.items() if remedy == "regret")
    assert rows["committee", 8]["gain_high"] < 0 < rows["committee-no-memory", 8]["gain_low"]
