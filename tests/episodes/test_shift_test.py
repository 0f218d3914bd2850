import json
import re
from html import unescape
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pytest

import sim
from episodes.labs import shift_pictures, shift_words
from episodes.labs.shift_test import ShiftTest
from sim.agents.controls import Compass
from sim.experiments import runner
from sim.formats.rounding import percent, points
from sim.mazes.generate import cached
from sim.measure.shifts import SHIFTS
from sim.pictures.marks import MARKS
from sim.pictures.markup import join
from sim.world.disturbances import SHOVE_STEP, Shove, Slip
from sim.world.rollout import rollout
from tests.episodes.showing import last_line, layout, show, stats

QUICK = {"seed": 31, "runs": 1}


def test_what_is_shown_comes_first_in_the_same_layout_and_no_number_changes(monkeypatch):
    table = sim.experiment("shift-test", seed=31, runs=2)
    figure, pictures = ShiftTest(seed=31, runs=2, shift="swapped-controls", level=0.5), []
    with monkeypatch.context() as patch:
        patch.setattr(runner.CACHE, "get", lambda key: None)
        for _ in range(9):
            figure.work(0)
            pictures.append(figure.picture())
    assert figure.run().rows == table.rows
    first, last = pictures[0], figure.picture()
    assert all(layout(picture["body"]) == layout(last["body"]) for picture in pictures)
    assert "% of new mazes" in first["status"] and "1 of 2 runs" in first["status"]
    assert pictures[-1]["status"] == last["status"] and "of 2 runs" not in last["status"]
    assert "…" in stats(first["body"]).values() and "…" not in stats(last["body"]).values()
    assert "<td>" in first["table"] and unescape(last["csv"]) == table.to_csv()
    assert ElementTree.fromstring(figure.image("Title")).tag.endswith("svg")


@pytest.mark.parametrize(
    ("link", "level", "notes"),
    [
        ({"shift": "shove", "level": "1.1"}, 1, 1),
        ({"shift": "shove", "level": "3.4"}, 4, 1),
        ({"shift": "shove", "level": "5.9"}, 6, 1),
        ({"shift": "floor-colour", "level": "0.3"}, 0.25, 1),
        ({"shift": "shove"}, 4, 0),
        ({"shift": "density"}, 0.15, 0),
    ],
)
def test_a_links_level_goes_to_the_nearest_stop(link, level, notes):
    figure = ShiftTest()
    assert len(figure.take(link)) == notes
    assert figure.level == ShiftTest(**link).level == level


def test_switching_shift_leaves_the_old_ones_level_behind():
    figure = ShiftTest(shift="shove", level=6)
    figure.shift = "slip"
    assert figure.level == SHIFTS["slip"].usual
    radios = re.findall(
        r'value="([\w-]+)"[^>]*data-set="(.*?)"', show("shift-test", **QUICK)["body"]
    )
    levels = {name: float(json.loads(unescape(sets))["level"]) for name, sets in radios}
    assert levels == {name: shift.usual for name, shift in SHIFTS.items()}
    assert list(shift_words.NAMES) == list(shift_words.CHANGES) == list(SHIFTS)


@pytest.mark.parametrize(
    ("seed", "n", "randomized"), [(31, 256, False), (32, 3, True), (32, 1, True)]
)
def test_every_word_and_the_card_agree_with_the_table_at_every_severity(seed, n, randomized):
    figure = ShiftTest(seed=seed, n=n, runs=1, randomized=randomized)
    rows, outcome = figure.run().rows, figure.outcome
    column, prefix = ("randomized", "randomized_") if randomized else ("success", "")
    for row in rows:
        figure.param.update(shift=row["shift"], level=row["level"])
        scene = figure.scene(figure.settings, outcome, controls := figure.controls())
        body, regime = join(scene.body), row[f"{prefix}regime"]
        amount = re.search(r'data-shows="level"[^>]*>(.*?)<', body)[1]
        assert (
            f", {amount} " in scene.status and f"it solves {percent(row[column])} " in scene.status
        )
        assert f"which is called {regime}." in body
        curve = [each[f"{prefix}regime"] for each in rows if each["shift"] == row["shift"]]
        has_strip = controls.charts[0].strip is not None
        assert ("blue strip" in body) == has_strip == ("interpolation" in curve)

        ending = last_line(body)
        assert (MARKS["solved"] in body) == ending.startswith("It reached")
        assert ending.startswith("It reached") == bool(re.search("solves|wins", ending))
        if said := re.search(r"It (solves|fails) (\d+)", ending):
            share = row[column] if said[1] == "solves" else 1 - row[column]
            assert int(said[2]) == round(40 * share)

        line = re.search(r'<tr aria-current="true">.*?</tr>', body)[0]
        solved, level, met, gap, _, _, hits, recovery = re.findall("<td>(.*?)</td>", line)
        assert solved.startswith(f"{percent(row[column])} (") and level == amount
        assert level.startswith(f"{row['level']:g} move") or level == f"{row['level']:.0%}"
        assert (met == "yes") == (regime == "interpolation")
        assert gap.endswith("*") == (row["shift"] == "density")
        assert int(gap.rstrip("*").replace("−", "-")) == points(row[f"{prefix}gap"])
        assert float(hits) == pytest.approx(row[f"{prefix}wall_hits"], abs=0.051)
        assert (recovery == "–") == (row[f"{prefix}recovery_steps"] is None)
    assert figure.outcome is outcome


@pytest.mark.parametrize(
    ("shift", "n", "words"),
    [
        ("floor-colour", 1, "trained on 1 ordinary maze. This test is outside"),
        ("floor-colour", 3, "3 mazes in 3 floor colours, this one among them. This test is within"),
        ("unseen-colour", 3, "3 floor colours, but not this one. This test is outside"),
        ("swapped-controls", 1, "needs more than one training maze"),
        ("swapped-controls", 3, "3 mazes, 1 of them with left and right swapped"),
        ("density", 1, "trained on 1 field with 5% obstacles. This test is outside"),
        ("obstacles", 3, "2 ordinary mazes and 1 field with 25% obstacles"),
        ("shove", 1, "nothing to add"),
    ],
)
def test_a_few_mazes_claim_only_what_they_met(shift, n, words):
    picture = show(
        "shift-test", seed=32, runs=1, n=n, shift=shift, level=SHIFTS[shift].usual, randomized=1
    )
    assert words in picture["body"] + picture["status"]


def test_the_replay_shows_the_effect_and_counts_the_mazes_like_it():
    figure = ShiftTest(**QUICK)
    figure.run()
    [calm], [noisy] = (figure.outcome.runs["sensor-noise", level] for level in (0, 0.15))
    before, after, cured = (
        np.array(trial.outcomes.solved) for trial in (calm["plain"], *noisy.values())
    )
    assert f"costs it this maze, and {(before & ~after).sum() - 1} more" in last_line(
        figure.picture()["body"]
    )
    figure.randomized = True
    assert f"wins it this maze, and {(cured & ~after).sum() - 1} more" in last_line(
        figure.picture()["body"]
    )
    for pick in range(1, 41, 5):
        figure.pick = pick
        body = join(figure.scene(figure.settings, figure.outcome, figure.controls()).body)
        assert last_line(body).startswith("It reached") == cured[pick - 1]


def test_slips_are_marked_where_the_world_changed_the_move():
    class Watched(Slip):
        def act(self, senses, moves):
            changed.append(super().act(senses, np.full(1, -1))[0] != -1)
            return super().act(senses, moves)

    changed, world = [], Watched(0.3, 5)
    played = rollout(Compass(), cached(5, "test", 1), 5, world=world)
    picture, lines = shift_pictures.attempt(played, world, "generalist")
    frames = [int(frame) for frame in re.findall(r'data-in="(\d+)"><path[^>]*--unseen', picture)]
    assert frames == [step + 1 for step, slipped in enumerate(changed) if slipped] != []
    assert ["it slips" in line for line in lines] == changed


@pytest.mark.parametrize("level", [0, 1, 6])
def test_a_shove_is_drawn_along_the_corridors(level):
    for seed in range(2, 12):
        mazes, world = cached(seed, "test", 1), Shove(level, seed)
        played = rollout(Compass(), mazes, seed, world=world)
        picture, lines = shift_pictures.attempt(played, world, "generalist")
        points = re.search('data-route="(.*?)"', picture)[1].split()
        places = [tuple(map(int, point.split(","))) for point in points]
        assert all(abs(x - u) + abs(y - v) == 1 for (x, y), (u, v) in pairwise(places))
        assert not any(mazes.walls[0, y, x] for x, y in places)
        pushes = len(lines) - played.steps[0]
        assert len(lines) == len(places) - 1 and min(level, 1) <= pushes <= level
        del places[SHOVE_STEP + 1 : SHOVE_STEP + 1 + pushes]
        assert [y * mazes.cols + x for x, y in places] == played.route(0)


def test_a_guess_stands_only_beside_the_result_it_is_about():
    other = show("shift-test", **QUICK, shift="slip")["body"]
    assert "your guess</span>" not in other
    sets = json.loads(unescape(re.search(r'"answer" data-set="(.*?)"', other)[1]))
    assert sets.items() <= ShiftTest().values.items()  # the question is about the case on screen
    assert "your guess</span>" in show("shift-test", **QUICK, **sets)["body"]
