import json
import re
from html import unescape
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pytest

import mazegap
from episodes.labs import shift_replay, shift_words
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
from tests.episodes.showing import show, stats, words

QUICK = {"seed": 31, "runs": 1}


def rows_of(**settings):
    rows = mazegap.experiment("shift-test", **settings).rows
    return {(row["shift"], row["level"]): row for row in rows}


def test_what_is_shown_comes_first_and_every_step_draws_a_partial_result(monkeypatch):
    figure, said = ShiftTest(seed=31, runs=2, shift="swapped-controls", level=0.5), []
    with monkeypatch.context() as patch:
        patch.setattr(runner.CACHE, "get", lambda key: None)
        for _ in range(4):
            figure.work(0)
            said.append({step.name: figure.scene(step=step.name).answer for step in figure.STEPS})
    assert figure.run().rows == mazegap.experiment("shift-test", seed=31, runs=2).rows
    assert said[0]["shifts"].endswith("% of new mazes. That is after 1 of 2 runs.")
    assert said[0]["card"].startswith("This result is not computed yet.")
    assert said[-1]["shifts"] == figure.scene().answer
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
    assert (figure.level, figure.step) == (SHIFTS["slip"].usual, "shifts")
    menu = show("shift-test", **QUICK, step="shifts")["controls"]
    options = re.findall(r'value="([\w-]+)"[^>]*data-set="(.*?)"', menu)
    levels = {name: float(json.loads(unescape(sets))["level"]) for name, sets in options}
    assert levels == {name: shift.usual for name, shift in SHIFTS.items()}
    assert list(shift_words.WORDS) == list(SHIFTS)


@pytest.mark.parametrize(
    ("seed", "n", "randomized"), [(31, 256, False), (32, 3, True), (32, 1, True)]
)
def test_every_step_agrees_with_the_table_at_every_severity(seed, n, randomized):
    figure = ShiftTest(seed=seed, n=n, runs=1, randomized=randomized)
    rows = figure.run().rows
    column, prefix = ("randomized", "randomized_") if randomized else ("success", "")
    for row in rows:
        figure.param.update(shift=row["shift"], level=row["level"])
        watched, card, chart = (figure.scene(step=name) for name in ("shifts", "card", "severity"))
        amount = f"{row['level']:g} move" if row["shift"] == "shove" else f"{row['level']:.0%}"
        assert re.search(rf", {amount}s?: it solves {percent(row[column])} ", watched.answer)
        if "with randomization" in watched.answer:
            assert watched.answer.endswith(f"and {percent(row['success'])} without.")
        assert words(join(watched.numbers)).endswith(
            f"Random walker {percent(row['untrained'])}, "
            f"Compass follower {percent(row['compass'])}."
        )

        ending = words(join(watched.picture))
        is_solved = "It reached" in ending
        assert is_solved == (MARKS["solved"] in join(watched.picture))
        assert is_solved == bool(re.search("solves|wins", ending))
        if said := re.search(r"It (solves|fails) (\d+)", ending):
            assert int(said[2]) == round(40 * (row[column] if is_solved else 1 - row[column]))

        assert f": {row[f'{prefix}regime']}." in join(chart.numbers)
        curve = [each[f"{prefix}regime"] for each in rows if each["shift"] == row["shift"]]
        assert ("shaded" in join(chart.picture)) == ("interpolation" in curve)

        grades = {name: text.replace("−", "-") for name, text in stats(join(card.numbers)).items()}
        seen = row[column] + row[f"{prefix}gap"]
        assert int(grades["against training, in points"]) == points(row[column], round(seen, 9))
        for name, key in [
            ("wall hits per attempt", "wall_hits"),
            ("recovery, in steps", "recovery_steps"),
            ("times the shortest route", "median_steps"),
        ]:
            if grades.get(name, "–") != "–":
                assert float(grades[name]) == pytest.approx(row[prefix + key], abs=0.051)
        if failure := row[f"{prefix}main_failure"]:
            assert card.answer.endswith(shift_words.FAILURES[failure].removeprefix("{test}"))


@pytest.mark.parametrize(
    ("shift", "n", "said"),
    [
        ("floor-colour", 1, "trained on 1 ordinary maze. This test is outside"),
        ("floor-colour", 3, "3 mazes in 3 floor colours, this one among them. This test is within"),
        ("unseen-colour", 3, "3 floor colours, but not this one. This test is outside"),
        ("swapped-controls", 1, "needs more than one training maze"),
        ("swapped-controls", 3, "3 mazes, with left and right swapped in 1."),
        ("density", 1, "trained on 1 field with 5% obstacles. This test is outside"),
        ("shove", 1, "nothing to add"),
    ],
)
def test_a_few_mazes_claim_only_what_they_met(shift, n, said):
    test = {"shift": shift, "level": SHIFTS[shift].usual, "randomized": True}
    picture = show("shift-test", seed=32, runs=1, n=n, step="severity", **test)
    assert said in picture["numbers"] + picture["answer"]


def test_the_replay_shows_the_effect_and_counts_the_mazes_like_it():
    figure = ShiftTest(**QUICK)
    figure.run()
    [calm], [noisy] = (figure.outcome.runs["sensor-noise", level] for level in (0, 0.15))
    before, after, cured = (
        np.array(trial.outcomes.solved) for trial in (calm["plain"], *noisy.values())
    )

    def replay(**values):
        return words(show("shift-test", **QUICK, step="noise", **values)["picture"])

    assert f"The shift costs it {(before & ~after).sum()} of 40" in replay()
    assert f"Randomization wins it {(cured & ~after).sum()} of 40" in replay(randomized=True)
    for pick in range(1, 41, 5):
        assert ("It reached" in replay(randomized=True, pick=pick)) == cured[pick - 1]


def test_the_replay_does_not_make_much_of_a_change_that_is_small():
    picture = show("shift-test", shift="unseen-colour", level=0.5, randomized=True)
    assert re.search(r"It (solves|fails) [23]\d of its 40 new mazes.$", words(picture["picture"]))


def test_the_trained_and_the_unseen_colour_are_painted_apart():
    paints = []
    for shift in ("floor-colour", "unseen-colour"):
        picture = show("shift-test", **QUICK, shift=shift, level=1)
        paints.append(re.search(r'var\(--(\w+)\)"[^>]*opacity="0.55"', picture["picture"])[1])
        assert f"#mark-{paints[-1]}" in picture["legend"]
    assert paints == ["value", "rose"]


def test_slips_are_marked_where_the_world_changed_the_move():
    class Watched(Slip):
        def act(self, senses, moves):
            changed.append(super().act(senses, np.full(1, -1))[0] != -1)
            return super().act(senses, moves)

    changed, world = [], Watched(0.3, 5)
    played = rollout(Compass(), cached(5, "test", 1), 5, world=world)
    picture, lines = shift_replay.attempt(played, world, "generalist")
    frames = [int(frame) for frame in re.findall(r'data-in="(\d+)"><path[^>]*--unseen', picture)]
    assert frames == [step + 1 for step, slipped in enumerate(changed) if slipped] != []
    assert ["It slips" in line for line in lines] == changed


@pytest.mark.parametrize("level", [0, 1, 6])
def test_a_shove_is_drawn_along_the_corridors(level):
    for seed in range(2, 12):
        mazes, world = cached(seed, "test", 1), Shove(level, seed)
        played = rollout(Compass(), mazes, seed, world=world)
        picture, lines = shift_replay.attempt(played, world, "generalist")
        points = re.search('data-route="(.*?)"', picture)[1].split()
        places = [tuple(map(int, point.split(","))) for point in points]
        assert all(abs(x - u) + abs(y - v) == 1 for (x, y), (u, v) in pairwise(places))
        assert not any(mazes.walls[0, y, x] for x, y in places)
        pushes = len(lines) - played.steps[0]
        assert len(lines) == len(places) - 1 and min(level, 1) <= pushes <= level
        del places[SHOVE_STEP + 1 : SHOVE_STEP + 1 + pushes]
        assert [y * mazes.cols + x for x, y in places] == played.route(0)


def test_a_guess_stands_only_beside_the_result_it_is_about():
    usual, other = (show("shift-test", **QUICK, level=level) for level in (0.15, 0.3))
    assert usual["outcome"] == percent(rows_of(**QUICK)["sensor-noise", 0.15]["success"])
    assert "your guess" in usual["numbers"] and "15%" in usual["invitation"]
    assert other["outcome"] is None and "guess" not in other["numbers"] + other["controls"]


def test_the_closing_prose_is_what_the_steps_show():
    rows = rows_of()

    def gain(*test):
        return rows[test]["randomized"] - rows[test]["success"]

    noise = [rows["sensor-noise", level] for level in SHIFTS["sensor-noise"].levels]
    assert len({row["compass"] for row in noise}) == 1  # "the noise costs it nothing"
    assert min(gain("sensor-noise", 0.15), gain("sensor-noise", 0.3)) > 0.2  # "copes far better"
    assert noise[-1]["randomized_regime"] == "extrapolation"  # "even with more than it met"
    painted = rows["floor-colour", 1]
    assert painted["success"] <= painted["untrained"] + 0.01  # "no better than the Random walker"
    assert painted["randomized"] > noise[0]["success"] - 0.03  # "mends Floor colour"
    assert gain("unseen-colour", 1) < 0.01  # "is no help with Unseen colour"
    assert gain("swapped-controls", 1) < 0.01 and gain("swapped-controls", 0) < -0.2  # "harm"

    fields = [rows["obstacles", level] for level in SHIFTS["obstacles"].levels]
    assert fields[-1]["success"] > fields[0]["success"] + 0.1
    assert all(abs(row["success"] - row["untrained"]) < 0.03 for row in fields)
    assert "obstacles help" in show("shift-test", step="severity")["answer"]
    assert "obstacles help" not in show("shift-test", shift="density", level=0.4)["answer"]
    mended = sum(gain(name, shift.usual) >= 0.1 for name, shift in SHIFTS.items())
    assert f"more in {mended} of 8 shifts" in show("shift-test", step="card")["answer"]
