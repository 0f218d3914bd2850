"""The story's main path: its length, its cast, its guesses, and what its paragraphs claim."""

import json
import re
from html import unescape

import numpy as np
import pytest

import mazegap
from app.ui.prose import read_prose
from episodes import CATALOGUE
from sim.experiments import diversity_dial, race, runner
from tests.episodes.showing import show, stats, words


def data(name, markup):
    return json.loads(unescape(re.search(f'data-{name}="(.*?)"', markup)[1]))


def test_twelve_steps_each_have_paragraphs_and_take_a_guess_and_the_cast_is_two_until_the_race():
    path = [
        figure
        for name in CATALOGUE.episodes
        for figure in CATALOGUE.viewer(name).at_each_step({})
        if not figure.current_step.further
    ]
    assert len(path) == 12
    for place, figure in enumerate(path):
        figure.run()
        picture, prose = figure.picture(), read_prose(figure.prose_file)
        paragraphs = [words(prose[f"{figure.step}-{when}"]) for when in ("before", "after")]
        assert all(0 < len(each.split()) <= 30 for each in paragraphs), figure.step
        shown = "".join(picture["regions"][key] for key in ("picture", "numbers", "controls"))
        assert 'data-control="guess"' in shown
        assert picture["outcome"]
        said = " ".join([*paragraphs, picture["answer"], picture["invitation"], words(shown)])
        assert "Random walker" not in said
        assert ("Compass follower" in said, "Wide view" in said) == (place >= 10, place == 11)


@pytest.mark.parametrize("settings", [{}, {"seed": 6, "senses": "position"}, {"vary": "walls"}])
def test_why_draws_the_numbers_that_it_gives(settings):
    known = []
    for n in (1, 8, 64):
        picture = show("diversity-dial", step="why", n=n, **settings)
        polls = data("polls", picture["picture"])["polls"]
        known.append(sum(leaders > 0 for *_, leaders in polls))
        assert f"votes for {known[-1]} of these {len(polls)} tiles" in picture["answer"]
        assert picture["picture"].count("m-.14-.11c") == len(polls) - known[-1], "question marks"
        rate = int(stats(picture["numbers"])["situations recognized"].removesuffix("%"))
        assert rate == pytest.approx(100 * known[-1] / len(polls), abs=0.501)
    assert known[0] < known[1] <= known[2]


def test_the_mark_on_the_dial_is_set_beside_the_first_stop_that_is_enough():
    def solved(n):
        return round(30 * mazegap.experiment("diversity-dial", seed=3, n=n).rows[0]["unseen"])

    enough = show("diversity-dial", seed=3)["outcome"]["is"]
    *fewer, reached = (solved(n) for n in diversity_dial.STOPS if n <= enough)
    assert max(fewer) < 24 <= reached
    for n, replies in ((enough - 1, False), (enough, True)):
        assert ("You marked" in show("diversity-dial", seed=3, n=n)["numbers"]) == replies
    assert show("diversity-dial", step="dial", senses="position")["outcome"]["is"] is None


def test_variety_is_an_average_whose_first_run_is_the_seeds_own():
    one, twenty = (show("diversity-dial", step="variety", runs=runs) for runs in (1, 20))
    own = [
        mazegap.experiment("diversity-dial", n=64, vary=vary).rows[0]["unseen"]
        for vary in ("walls", "goals", "both")
    ]
    assert re.findall(r"\d+%", one["answer"]) == [f"{rate:.0%}" for rate in own]
    walls, goals, both = map(int, re.findall(r"(\d+)%", twenty["answer"]))
    assert walls + 15 < goals < both - 5
    assert twenty["outcome"]["is"] == "goals"


def test_training_longer_is_the_playgrounds_learner_and_stalls():
    rows = mazegap.experiment("gap-chart", longer=True, runs=1).rows
    theirs = {row["steps"]: row for row in mazegap.experiment("playground").rows}
    assert all(row[key] == theirs[row["steps"]][key] for row in rows for key in ("seen", "unseen"))
    figure = mazegap.GapChart(step="longer")
    at = {row["steps"]: row for row in figure.run().rows}
    assert at[300_000]["seen"] > 0.95
    assert at[300_000]["unseen"] == pytest.approx(at[100_000]["unseen"], abs=0.05)
    assert at[300_000]["unseen_high"] < 0.6
    figure.step = "gap"
    assert "n" in figure.run().rows[0]


def test_on_average_the_generalist_does_no_better_than_the_compass_follower():
    results = (runner.run(race, race.Settings(seed=seed, batch=1)) for seed in range(100, 110))
    wins, losses, ties, _ = np.mean(
        [race.scoreboard(each.tests["hundred"], race.TWIST) for each in results], axis=0
    )
    assert wins <= losses < ties


@pytest.mark.parametrize("step", ["race", "hundred", "twist", "final", "you", "editor"])
def test_the_race_has_numbers_while_wide_view_trains(step):
    figure = mazegap.Race(seed=4321, step=step, final=True)
    while figure.outcome is None:
        figure.work(0)
    assert not figure.finished
    assert re.search(r"Compass follower (solves )?\d+", figure.picture()["answer"])


def test_the_swap_says_that_the_ends_have_not_moved_only_if_so():
    own = mazegap.read_maze("S..\n.#.\n..G")
    assert "have not moved" in show("maze-swap", step="swap")["invitation"]
    assert "have not moved" not in show("maze-swap", step="swap", maze=own)["invitation"]
