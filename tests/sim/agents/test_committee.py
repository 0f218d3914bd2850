import numpy as np

from sim.agents import committee
from sim.agents.controls import Compass, Untrained
from sim.agents.votes import count_votes
from sim.mazes.generate import generate
from sim.world.disturbances import Slip
from sim.world.rivals import side_by_side
from sim.world.rollout import rollout


def test_members_of_one_maze_all_equal_its_vote_table():
    mazes = generate(3, "train", 1)
    assert (committee.train(mazes, 3).votes == count_votes(mazes).votes).all()


def test_each_member_counts_two_draws_from_two_mazes():
    mazes = generate(3, "train", 2)
    samples = [count_votes(mazes.take(np.array(two))).votes for two in ([0, 0], [0, 1], [1, 1])]
    drawn = [
        [np.array_equal(member, sample) for sample in samples].index(True)
        for member in committee.train(mazes, 3).votes
    ]
    assert len(set(drawn)) > 1


def test_side_by_side_is_each_agent_alone():
    mazes, world = generate(3, "test", 12), Slip(0.2, 3)
    agents = {
        "untrained": Untrained(),
        "committee": committee.train(generate(3, "train", 8), 3),
        "compass": Compass(),
    }
    together = side_by_side(agents, mazes, 3, world=world)
    for name, agent in agents.items():
        alone = rollout(agent, mazes, 3, world=world)
        assert all(together[name].route(i) == alone.route(i) for i in range(12))
