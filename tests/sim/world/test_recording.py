import pytest

from sim.agents.controls import Untrained
from sim.mazes.generate import cached, with_random_starts
from sim.mazes.layouts import BinaryTree
from sim.world.recording import recordings
from sim.world.rollout import rollout
from sim.world.rules import Rule


@pytest.mark.parametrize(("rule", "budget"), [(Rule.MEMORY, 2), (Rule.NO_MEMORY, 7)])
def test_a_recording_plays_again_as_it_happened(rule, budget):
    played = rollout(Untrained(), cached(4, "test", 16), 4, rule, budget)
    assert 0 < played.success < 1
    for number, recording in enumerate(recordings(played, 4, "test", range(16))):
        again = recording.replay(budget)
        assert again.mazes[0] == played.mazes[number]
        assert again.route(0) == played.route(number)
        assert again.solved[0] == recording.solved == played.solved[number]


def test_a_recording_keeps_its_start_and_its_kind_of_maze():
    mazes = with_random_starts(cached(4, "test", 6, BinaryTree()), 4)
    played = rollout(Untrained(), mazes, 4)
    for number, recording in enumerate(recordings(played, 4, "test", range(6), BinaryTree())):
        assert recording.replay().mazes[0] == mazes[number]
        assert recording.replay().route(0) == played.route(number)
