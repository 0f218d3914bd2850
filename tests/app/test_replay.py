"""Each sentence of a replay, against a second, naive account of the same step."""

from collections import Counter, defaultdict
from itertools import pairwise, product

import pytest

from app.ui.replay import decisions
from sim.experiments.diversity_dial import Settings, train_and_test
from sim.experiments.training_sets import FAMILIES, training_set

WAYS = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}


def beside(tile, way):
    return tile[0] + WAYS[way][0], tile[1] + WAYS[way][1]


def situation(maze, tile, senses):
    if senses == "position":
        return tile
    (y, x), down, right = tile, maze.goal[0] - tile[0], maze.goal[1] - tile[1]
    compass = down > 0, down < 0, right > 0, right < 0, abs(down) > abs(right)
    return maze.walls[y - 1 : y + 2, x - 1 : x + 2].tobytes(), compass


def count_by_hand(settings):
    votes = defaultdict(Counter)
    for maze in training_set(settings.seed, settings.n, settings.vary, FAMILIES[settings.mazes]):
        for tile, way in product(product(range(1, 12), repeat=2), WAYS):
            if (
                maze.distance[tile] > 0
                and maze.distance[beside(tile, way)] == maze.distance[tile] - 1
            ):
                votes[situation(maze, tile, settings.senses)][way] += 1
    return votes


def claims(votes, is_open, visits, memory, went):
    """Each sentence that there is, and what must hold for it to be true."""

    def top(ways):
        return [way for way in ways if votes[way] == max(votes[other] for other in ways)]

    least = [way for way in is_open if visits[way] == min(visits[other] for other in is_open)]
    overruled = memory and went not in top(is_open)
    allowed, has_votes = least if memory else is_open, any(votes.values())
    is_tied = went in top(is_open) and len(top(is_open)) > 1
    return {f"It goes {way}": way == went for way in WAYS} | {
        "That is the only open way": is_open == [went],
        "That way has the most votes": top(WAYS) == [went],
        "Of the ways with no wall, that has the most votes": top(is_open) == [went] != top(WAYS),
        "The votes favour a way where it has been more often, so memory overrules them": (
            overruled and all(visits[way] > visits[went] for way in top(is_open))
        ),
        "The votes tie, and it has been that way least": is_tied
        and memory
        and top(least) == [went],
        "It has no votes here, and it has been that way least": not has_votes and least == [went],
        "The votes tie, so a coin decides": is_tied and went in top(allowed) != [went],
        "It has no votes here, so a coin decides": not has_votes and went in allowed != [went],
    }


def test_every_explanation_is_true_and_every_kind_occurs():
    said = Counter()
    options = product((1, 6, 24), (True, False), ("local", "position"))
    for seed, (n, memory, senses) in enumerate(options):
        vary, mazes = ("both", "walls", "goals")[seed % 3], list(FAMILIES)[seed % 5 == 0]
        settings = Settings(seed, n, 3, memory, senses, mazes, vary)
        table, unseen = count_by_hand(settings), train_and_test(settings).unseen
        for index, maze in enumerate(unseen.mazes):
            route, stood = [divmod(tile, 13) for tile in unseen.route(index)], Counter()
            made = decisions(unseen.take(slice(index, index + 1)), memory)
            for (tile, then), decision in zip(pairwise(route), made, strict=True):
                stood[tile] += 1
                votes = table[situation(maze, tile, senses)]
                (went,) = (way for way in WAYS if beside(tile, way) == then)
                is_open = [way for way in WAYS if not maze.walls[beside(tile, way)]]
                visits = {way: stood[beside(tile, way)] for way in WAYS}
                known = claims(votes, is_open, visits, memory, went)
                assert decision.votes == [votes[way] for way in WAYS]
                assert decision.overruled == any(votes[way] > votes[went] for way in is_open)
                for sentence in decision.explain().removesuffix(".").split(". "):
                    assert known[sentence], (settings, index, sentence)
                    said[sentence] += 1
    assert said.keys() == known.keys()


@pytest.mark.parametrize("memory", [True, False])
def test_a_move_is_not_called_the_favourite_when_that_is_a_wall(memory):
    unseen = train_and_test(Settings(senses="position", memory=memory)).unseen
    second = list(decisions(unseen.take(slice(1)), memory))[1]
    assert max(second.votes) > max(second.votes[way] for way in second.ways)
    assert "That way has the most votes" not in second.explain()
