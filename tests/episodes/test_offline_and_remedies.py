import re
from xml.etree import ElementTree

import pytest

import mazegap
from episodes.labs import comparing, offline_words
from episodes.labs.offline import Offline
from episodes.labs.remedies import REMEDIES, Remedies
from sim.experiments import remedies, runner
from sim.experiments.offline import LEARNERS, bars
from sim.formats.rounding import percent, points, signed_points
from sim.measure.intervals import Estimate
from sim.pictures.marks import MARKS
from tests.episodes.showing import show, stats, words

QUICK = {"seed": 31, "runs": 1}


def answered(figure):
    """Works only until the step's sentence is of all the runs."""
    while True:
        figure.work(0)
        if not re.search("not computed|That is after", figure.scene().answer):
            return figure.picture()["regions"] | figure.picture()


def table(name, *key, **settings):
    rows = mazegap.experiment(name, **settings).rows
    return {tuple(row[column] for column in key): row for row in rows}


def commentary(shown):
    return words(re.search(r'class="commentary.*?>(.*?)</p>', shown["picture"])[1])


def baselines(row):
    return f"Random walker {percent(row['untrained'])}, Compass follower {percent(row['compass'])}."


@pytest.mark.parametrize(
    ("viewer", "values", "most"),
    [
        (Offline, {"step": "copy", "n": 4, "learner": "cql"}, 4),
        (Remedies, {"step": "more", "n": 64, "remedy": "regret"}, 8),
    ],
)
def test_what_is_shown_comes_first_and_says_how_many_runs_it_has(viewer, values, most, monkeypatch):
    monkeypatch.setattr(runner.CACHE, "get", lambda key: None)
    figure, answers = viewer(seed=30, runs=2, **values), []
    for _ in range(most + 1):
        figure.work(0)
        answers += [figure.scene().answer]
        assert all(figure.scene(step=step.name).answer for step in viewer.STEPS)
    assert "after 1 of 2 runs" in next(answer for answer in answers if "%" in answer)


@pytest.mark.parametrize(
    ("viewer", "views"),
    [
        (Offline, [{"watch": "seen"}, {"pick": 40, "checkpoint": 1000}]),
        (Remedies, [{"remedy": "committee-no-memory", "pick": 40}, {"n": 1, "curve": True}]),
    ],
)
def test_every_step_draws_any_view_of_the_commands_table(viewer, views):
    csv = mazegap.experiment(viewer.key, **QUICK).to_csv()
    for step in viewer.STEPS:
        for view in ({}, *views):
            figure = viewer(**QUICK)
            figure.take({"step": step.name, **{name: str(at) for name, at in view.items()}})
            figure.run()
            assert figure.result.to_csv() == csv
            assert figure.picture()["regions"]["csv"]
            assert ElementTree.fromstring(figure.image("Title")).tag.endswith("svg")


@pytest.mark.parametrize(
    "values",
    [
        {},
        {"data": "mixed", "learner": "q", "pick": 40},
        {"n": 256, "transitions": 1000, "watch": "seen"},
        {"n": 256, "transitions": 1500, "learner": "reinforce"},
    ],
)
def test_offlines_sentence_log_and_replay_agree(values):
    figure = Offline(seed=32, runs=2, step="copy", **values)
    shown = answered(figure)
    rows = {row["learner"]: row for row in reversed(figure.outcome.rows())}
    row, name = rows[figure.learner], LEARNERS[figure.learner]
    seen, unseen = percent(row["seen"]), percent(row["unseen"])
    assert shown["answer"].endswith(
        f"From {figure.transitions:,} moves in {round(row['mazes_played'])} mazes, "
        f"{name} solves {seen} of its tests there, and {unseen} in new mazes."
    )
    assert ("careless" in shown["answer"]) == (figure.data == "mixed")
    reached = round(rows["bc"]["mazes_played"])
    assert f"moves in {reached} mazes" in words(shown["picture"])
    assert (reached < figure.n) == (figure.n == 256)
    assert {"training mazes": seen, "new mazes": unseen}.items() <= stats(shown["numbers"]).items()

    is_solved = bool(re.search(f"It solves|Both|Only {name}", commentary(shown)))
    solved, failed = (shown["picture"].rfind(MARKS[mark]) for mark in ("solved", "failed"))
    assert (solved > failed) == is_solved  # its mark is drawn last, over cloning's
    if "It solves" in commentary(shown):
        assert f"{round(80 * row[figure.watch])} of 80 tests" in commentary(shown)


def test_offlines_charts_are_read_from_the_right_rows():
    rows = table("offline", "learner", "data", "n", "transitions", data="random", **QUICK)

    def says(step, **more):
        return show("offline", step=step, data="random", **QUICK, **more)["answer"]

    def shares(*keys, where="unseen"):
        return [percent(rows[key][where]) for key in keys]

    def found(sentence):
        return re.findall(r"\d+%(?! interval)", sentence)

    own, sizes = ("bc", "random", 40, 10_000), ((4, 4000), (4, 40_000), (64, 4000))
    assert baselines(rows[own]) in show("offline", step="copy", data="random", **QUICK)["numbers"]
    assert found(says("variety")) == shares(*(("bc", "expert", *size) for size in sizes))
    others = [(name, *own[1:]) for name in ("q", "bcq", "cql", "iql", "rcbc")]
    assert found(says("rivals")) == shares(own, max(others, key=lambda key: rows[key]["unseen"]))
    assert found(says("rivals", learner="iql", watch="seen")) == shares(
        own, others[3], where="seen"
    )
    racing = ("bc", "expert", 40, 4000), ("reinforce", "online", 40, 4000)
    assert found(says("practice", checkpoint=4000)) == shares(*racing)
    # Those two clone another log than the reader's, and say so.
    assert all("loning an expert" in says(step) for step in ("variety", "practice"))


def test_remedies_sentences_and_replay_agree_with_the_table():
    rows = table("remedies", "remedy", "n", seed=31, runs=2)
    for (remedy, n), row in rows.items():
        if n not in (1, 8):
            continue
        shown, every = (
            show("remedies", seed=31, runs=2, step=step, remedy=remedy, n=n)
            for step in ("more", "all")
        )
        answer, ending = shown["answer"], commentary(shown)
        is_gain, is_loss = points(row["gain_low"]) > 0, points(row["gain_high"]) < 0
        if n == 1 and remedy in ("more-mazes", "regret", "committee", "committee-no-memory"):
            assert row["gain"] == 0 and "very same agent" in answer
        else:
            assert f"from {percent(row['baseline'])} to {percent(row['unseen'])}." in answer
            assert (
                f"{signed_points(row['gain_low'])} to {signed_points(row['gain_high'])})" in answer
            )
        assert ("The gain is" in answer, "The loss is" in answer) == (is_gain, is_loss)
        assert not is_gain or "Only the remedy solves it" in ending
        goals = 2 if "Both" in ending else 0 if "Neither" in ending else 1
        assert shown["picture"].count(MARKS["solved"]) == goals
        assert baselines(row) in shown["numbers"]
        assert ("4 of them can't differ" in every["answer"]) == (n == 1)
        better, _, worse = every["answer"].partition("Clearly worse")
        listed = [REMEDIES[remedy][0] in re.split(r": |, |\.", each) for each in (better, worse)]
        assert listed == [is_gain, is_loss]


@pytest.mark.parametrize(
    ("gain", "shown"),
    [((0.05, 0.01, 0.09), 3), ((-0.05, -0.09, -0.01), 0), ((0.05, 0, 0.1), 1), ((0.5, -0.1, 1), 3)],
)
def test_the_replay_shows_the_effect_or_else_the_commonest_outcome(gain, shown):
    outcomes = [(True, False), (True, True), (True, True), (False, True)]
    assert comparing.watched(0, outcomes, Estimate(*gain)) == shown


@pytest.mark.parametrize("viewer", [Offline, Remedies])
def test_a_guess_stands_only_beside_the_result_it_is_about(viewer):
    asked, other = (answered(viewer(**QUICK, **values)) for values in ({}, {"n": 4}))
    assert "your guess" in asked["numbers"] and asked["outcome"] in asked["answer"]
    assert "your guess" not in other["numbers"] and other["outcome"] is None


def test_a_link_is_moved_to_the_nearest_result():
    assert Offline(checkpoint=5000).checkpoint == 4000
    assert (Remedies(n=50).n, Remedies(n=50, learner="wide").n) == (64, 16)
    assert Remedies(remedy="symmetry", learner="wide").remedy == "imagined"


def test_every_learner_and_remedy_is_explained():
    assert list(offline_words.METHODS) == list(LEARNERS)
    offered = [remedies.comparisons(remedies.Settings(learner=each)) for each in remedies.SIZES]
    assert {*offered[0], *offered[1]} == set(REMEDIES)


# What the prose says must be what the steps show. tests/sim/experiments has other mazes.
def test_the_offline_prose():
    few, longer, wider = map(int, re.findall(r"(\d+)%", show("offline", step="variety")["answer"]))
    assert abs(longer - few) <= 3 and wider > 75
    for learner in bars(Offline().settings):
        assert "The gain" not in answered(Offline(step="rivals", learner=learner))["answer"]
    assert show("offline", step="practice")["answer"].endswith("Copying leads.")
    assert show("offline", checkpoint=160_000)["answer"].endswith("Neither clearly leads.")


def test_random_play_teaches_one_route_to_a_learner_that_uses_the_reward():
    shown = answered(Offline(step="random"))
    learner, cloning, elsewhere = map(int, re.findall(r"(\d+)%", shown["answer"]))
    assert learner > 50 and cloning < 10 and elsewhere < 5
    assert commentary(shown).startswith("Only Q-learning solves it")


def test_the_remedies_prose():
    for step in ("more", "symmetry", "imagined"):
        assert int(re.search(r"The gain is (\d+)", show("remedies", step=step)["answer"])[1]) > 20
    assert show("remedies", step="all")["answer"] == (
        "Clearly better: More mazes, Symmetry, Committee (no memory), Imagined mazes. "
        "Clearly worse: Committee."
    )
    assert "Committee (no memory)" in show("remedies", step="all", n=64)["answer"]
    rows = table("remedies", "remedy", "n")
    assert all(abs(rows["action-noise", n]["gain"]) < 0.06 for n in remedies.SIZES["votes"])
    assert rows["imagined", 1]["unseen"] == pytest.approx(
        rows["imagined", 64]["baseline"], abs=0.04
    )


@pytest.mark.parametrize(
    ("step", "mazes", "said"),
    [
        ("lattice", "loopy", "Imagined mazes are not clearly better than coin flips"),
        ("trees", "binary-tree", "It learned: imagined mazes beat coin flips. But they don't"),
    ],
)
def test_the_world_model_is_seen_to_learn_only_where_there_is_a_pattern(step, mazes, said):
    shown, row = (
        show("remedies", step=step),
        table("remedies", "remedy", "n", mazes=mazes)["imagined", 1],
    )
    assert shown["answer"].startswith(said) and baselines(row) in shown["numbers"]
    named = {
        "Real": "baseline",
        "New goals": "new_goals",
        "Imagined": "unseen",
        "Coin flips": "lattice",
    }
    for name, column in named.items():
        assert f"{name} solves {percent(row[column])}" in words(shown["picture"])


def test_the_prose_about_the_network():
    assert answered(Remedies(step="network"))["answer"] == "Clearly better: Imagined mazes."
