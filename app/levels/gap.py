"""The gap experiment in any Gymnasium environment."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor, Future, as_completed
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import chain
from os import PathLike
from pathlib import Path

from gymnasium.vector.utils import CloudpickleWrapper

from app.levels.journal import Case, Journal
from app.levels.layers import layers, own_limit
from app.levels.origins import described, digest
from app.levels.playing import Escaped, Returns, Rules, Split, Train, at_random, totals, trial
from app.levels.report import GapReport, gap_report
from app.levels.splits import splits
from app.levels.survey import Identify, Maker, Survey, fingerprint, made, maker_of, name_of
from sim.chance import run_seed
from sim.errors import MazegapError, quoted
from sim.formats.table import VERSION
from sim.homework.blame import blamed
from sim.homework.gap import read_sizes
from sim.homework.progress import progress_bar
from sim.settings import DEFAULT_SEED, BaseSettings, Setting, switch, whole

SIZES = (1, 4, 16)
_STEPS = Setting("whole", 1, "", "", 1, 10**9)


@dataclass(frozen=True)
class Settings(BaseSettings):
    runs: int = whole(5, 1, 1000, "", "")
    episodes: int = whole(100, 1, 100_000, "", "")
    fixed_chance: bool = switch(False, "", "")
    keep_collapsed: bool = switch(False, "", "")


def gap(
    env: str | Maker,
    train: Train,
    n: int | Iterable[int] = SIZES,
    runs: int = Settings.runs,
    *,
    seed: int = DEFAULT_SEED,
    episodes: int = Settings.episodes,
    max_steps: int | None = None,
    identify: Identify | None = None,
    executor: Executor | None = None,
    resume: str | PathLike[str] | None = None,
    fixed_chance: bool = False,
    keep_collapsed: bool = False,
) -> GapReport:
    """Trains on `n` levels, and compares the mean return there with that on truly new levels.

    `env` is a Gymnasium id, or a function that makes an environment. `train(env, seed)` returns a
    function from observation to action, which may have `reset()`, or a Stable-Baselines3 model.
    An episode is cut at `max_steps`: by default the environment's TimeLimit, or else 1,000.
    Trainings run on `executor`, if any. Each finished one is added to the file `resume`, and is not
    repeated by a later call. After Ctrl-C, the report holds those that had finished.

    Chance after a reset is fresh in each episode, unless `fixed_chance` makes it part of the level.
    A policy that does far worse than its own training did is left out, unless `keep_collapsed`.
    """
    chosen = Settings(seed, runs, episodes, fixed_chance, keep_collapsed)
    sizes = read_sizes(n, 100_000)
    if not callable(train):
        raise MazegapError(f"train must be a function of env and seed, not {quoted(train)}.")
    if executor is not None and not isinstance(executor, Executor):
        raise MazegapError(
            "executor must be a concurrent.futures.Executor, such as a Dask client's "
            f"get_executor(), not {quoted(executor)}."
        )
    if not isinstance(resume, str | PathLike | None):
        raise MazegapError(f"resume must be the path of a file, not {quoted(resume)}.")
    make = maker_of(env)
    survey = Survey(make, identify)
    plan: dict[Case, Split] = {}
    with closing(survey.env), progress_bar("Finding levels", chosen.runs) as tick:
        limit = own_limit(survey.env) if max_steps is None else max_steps
        rules = Rules(int(_STEPS.read("max_steps", limit)), chosen.fixed_chance)
        if not chosen.fixed_chance and survey.reads_chance(0):
            raise MazegapError(
                "identify(env) goes by chance that is fresh in every episode. If that chance is "
                "what makes a level, pass fixed_chance=True, or --fixed-chance."
            )
        for run in range(chosen.runs):
            found = splits(survey, sizes, run_seed(chosen.seed, run), chosen.episodes)
            plan |= {(size, run): split for size, split in found.items()}
            tick()
        settings = {"env": name_of(env), "train": name_of(train), **chosen.values()}
        settings |= {"max_steps": rules.max_steps, "known_by": survey.known_by}
        settings |= described(survey.env, env=make, train=train, identify=identify)
        journal = None
        if resume is not None:
            code = digest(train, make, *map(type, layers(survey.env)))
            same = (VERSION, code, rules, survey.look(0))
            journal = Journal(
                Path(resume), {at: fingerprint((same, plan[at])).hex() for at in plan}
            )
    with progress_bar("Random actions", chosen.runs) as tick:
        random = []
        for run in range(chosen.runs):
            random.append(at_random(made(make), plan[sizes[0], run], rules))
            tick()

    done = dict(journal.kept) if journal else {}
    failed: dict[Case, BaseException] = {}
    jobs = {
        case: partial(trial, make, train, plan[case], rules) for case in plan if case not in done
    }
    notes, interrupted = list(survey.warnings), False

    def finish(case: Case, outcome: Returns | BaseException) -> None:
        if isinstance(outcome, Escaped) and not done:
            raise outcome  # the others would train as long, to the same end
        if isinstance(outcome, BaseException):
            failed[case] = outcome
        else:
            done[case] = outcome
            try:
                if journal:
                    journal.add(case, outcome)
            except MazegapError as error:  # a full disk must not cost the report
                notes.append(f"{_named(case)} is not kept for a later call. {error}")
        tick()

    try:
        with progress_bar(name_of(train), len(jobs) or 1) as tick:
            _work(jobs, executor, finish)
    except KeyboardInterrupt:
        if not done:
            raise
        interrupted = True
        notes.append(f"Interrupted, with {len(done)} of {len(plan)} trainings finished.")
    for case, returns in list(done.items()):
        if returns.collapsed_from is not None and not chosen.keep_collapsed:
            failed[case] = _collapsed(done.pop(case))
    if not done:
        first = failed[min(failed)]
        raise MazegapError(f"Every training failed. The first: {_cause(first)}") from first
    notes += [
        f"{_named(case)} failed, and is left out: {_cause(error)}"
        for case, error in sorted(failed.items())
    ]
    cut = sum(each.cut for each in done.values()) + sum(each.cut for each in chain(*random))
    if cut:
        notes.append(
            f"{cut:,} episodes had not ended after max_steps={rules.max_steps}, and were cut there "
            "with the return they had."
        )
    for note in notes:
        warnings.warn(note, stacklevel=2)
    by_size: dict[int, dict[int, Returns]] = {size: {} for size in sizes}
    for size, run in sorted(done):
        by_size[size][run] = done[size, run]
        settings |= done[size, run].versions
    remarks = [survey.method(), *(journal.remarks if journal else ())]
    return gap_report(by_size, list(map(totals, random)), settings, notes, remarks, interrupted)


def _named(case: Case) -> str:
    return f"The training with n={case[0]} in run {case[1]}"


def _collapsed(returns: Returns) -> MazegapError:
    return MazegapError(
        f"Its last episodes of training earned {returns.collapsed_from:.3g}, but its policy earns "
        f"{returns.scores['seen']:.3g} in the same levels. The test may lack something that "
        "training had, such as a wrapper, a scaling or a mask. If the policy really is that much "
        "worse, count it with keep_collapsed=True, or --keep-collapsed."
    )


def _work(
    jobs: Mapping[Case, Callable[[], Returns]],
    executor: Executor | None,
    finish: Callable[[Case, Returns | BaseException], None],
) -> None:
    if executor is None:
        for case, job in jobs.items():
            finish(case, _outcome(job))
        return
    waiting: dict[Future[Returns], Case] = {}
    try:
        for case, job in jobs.items():
            # Plain pickle could not send a lambda, or a function from a notebook.
            portable = CloudpickleWrapper(job)  # type: ignore[type-var]
            try:
                waiting[executor.submit(portable)] = case
            except RuntimeError as error:  # it is broken, or shut down
                finish(case, error)
        for future in as_completed(list(waiting)):
            finish(waiting[future], _outcome(future.result))
            del waiting[future]
    finally:
        for future, case in waiting.items():
            if not future.cancel() and future.done() and future.exception() is None:
                finish(case, future.result())


def _outcome(job: Callable[[], Returns]) -> Returns | Exception:
    try:
        return job()
    except Exception as error:
        return error


def _cause(error: BaseException) -> str:
    if isinstance(error, MazegapError):
        return str(error)
    return str(blamed(error.with_traceback(None), "in its worker"))
