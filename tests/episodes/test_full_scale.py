from pathlib import Path

import pytest

import mazegap
from app.site import procgen
from sim.experiments import procgen_returns
from sim.experiments.full_scale import GAMES


def test_the_rows_end_where_the_published_logs_do():
    rows = mazegap.experiment("full-scale").rows
    last = {(row["game"], row["difficulty"]): row for row in rows}
    assert len(last) == 2 * len(GAMES) == 32
    for key, returns in {  # means of the last 2% of each log, worked out apart from our script
        ("maze", "easy"): (9.4, 5.7, 10.0),
        ("maze", "hard"): (7.1, 3.5, 9.9),
        ("heist", "easy"): (8.7, 2.9, 9.3),
        ("bossfight", "hard"): (10.5, 10.1, 10.9),
    }.items():
        ours = [last[key][name] for name in ("seen", "unseen", "unlimited")]
        assert ours == pytest.approx(returns, abs=0.06)
    assert [round(last["maze", each]["steps"], -6) for each in ("easy", "hard")] == [50e6, 200e6]
    assert min(row["seen"] for row in rows) < 0
    heist = mazegap.experiment("full-scale", game="heist").rows
    assert heist == [row for row in rows if row["game"] == "heist"]


def test_what_is_shipped_is_small_and_has_its_licence():
    assert Path(procgen_returns.__file__).stat().st_size < 40_000
    assert "Copyright (c) 2019 OpenAI" in procgen_returns.LICENCE


def test_a_log_is_reduced_to_means_of_windows(tmp_path):
    log = tmp_path / "progress.csv"
    log.write_text("fps,eprewmean\n" + "".join(f"9,{update}\n" for update in range(1, 3052)))
    first, *_, last = procgen.reduced(log)
    assert (first, last) == (1550, 302_100)  # updates 11 to 20, and the last 61


def drawn(**settings):
    figure = mazegap.FullScale(**settings)
    figure.run()
    return figure


def test_the_sentence_says_when_a_game_has_no_clear_gap():
    assert drawn(game="leaper").scene().answer.startswith("No clear gap: 6.4")
    assert drawn(game="heist", difficulty="hard").scene().answer.startswith("It earns 3.8")
    assert drawn(step="games").scene().answer.startswith("14 of 16")


@pytest.mark.parametrize(("step", "games"), [("limited", set()), ("games", set(GAMES.values()))])
def test_a_step_exports_the_games_that_it_shows_with_their_credit(step, games):
    figure = drawn(step=step)
    assert {cell for row in figure.table().rows for cell in row.values()} & {
        *GAMES.values()
    } == games
    assert "Data: OpenAI" in figure.image("Title")
