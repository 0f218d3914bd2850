"""The gap experiment in any Gymnasium environment."""

import inspect
import warnings
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor, Future, as_completed
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path

from gymnasium.vector.utils import CloudpickleWrapper

from app.levels.journal import Journal
from app.levels.playing import Returns, Split, Train, at_random, trial
from app.levels.report import GapReport, gap_report
from app.levels.splits import splits
from app.levels.survey import Identify, Maker, Survey, fingerprint, made, maker_of, name_of
from sim.chance import run_seed
from sim.errors import MazegapError, quoted
from sim.homework.blame import blamed
from sim.homework.progress import progress_bar
from sim.settings import DEFAULT_SEED, BaseSettings, Setting, whole

type Case = tuple[int, int]  # n, and the run

SIZES = (1, 4, 16)
MAX_STEPS = 1000
_SIZE = Setting("whole", 1, "", "", 1, 100_000)
_STEPS = Setting("whole", 1, "", "", 1, 10**9)


@dataclass(frozen=True)
class Settings(BaseSettings):
    runs: int = whole(5, 1, 1000, "", "")
    episodes: int = whole(100, 1, 100_000, "", "")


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
) -> GapReport:
    """Trains on `n` levels, and compares the mean return there with that on truly new levels.

    `env` is a Gymnasium id, or a function that makes an environment. `train(env, seed)` returns a
    function from observation to action, which may have `reset()`, or a Stable-Baselines3 model.
    An episode is cut at `max_steps`: by default the environment's TimeLimit, or else 1,000.
    Trainings run on `executor`, if any. Each finished one is added to the file `resume`, and is not
    repeated by a later call. After Ctrl-C, the report holds those that had finished.
    """
    chosen, sizes = Settings(seed, runs, episodes), _read_sizes(n)
    if not callable(train):
        raise MazegapError(f"train must be a function of env and seed, not {quoted(train)}.")
    if executor is not None and not isinstance(executor, Executor):
        raise MazegapError(
            "executor must be a concurrent.futures.Executor, such as a Dask client's "
            f"get_executor(), not {quoted(executor)}."
        )
    make = maker_of(env)
    survey = Survey(make, identify)
    plan: dict[Case, Split] = {}
    with closing(survey.env), progress_bar("Finding levels", chosen.runs) as tick:
        own_limit = survey.env.spec and survey.env.spec.max_episode_steps
        limit = own_limit or MAX_STEPS if max_steps is None else max_steps
        limit = int(_STEPS.read("max_steps", limit))
        for run in range(chosen.runs):
            found = splits(survey, sizes, run_seed(chosen.seed, run), chosen.episodes)
            plan |= {(size, run): split for size, split in found.items()}
            tick()
        same = (name_of(env), _source(train), limit, survey.look(0))
        keys = {case: fingerprint((same, plan[case])).hex() for case in plan if resume}
    journal = Journal(None if resume is None else Path(resume))
    with closing(made(make)) as plain, progress_bar("Random actions", chosen.runs) as tick:
        random, cut = [], 0
        for run in range(chosen.runs):
            mean, unfinished = at_random(plain, plan[sizes[0], run], limit)
            random.append(mean)
            cut += unfinished
            tick()

    done = {case: journal.kept[key] for case, key in keys.items() if key in journal.kept}
    remarks = [survey.method()]
    if done:
        remarks.append(f"{len(done)} of {len(plan)} trainings were read from {resume}.")
    failed: dict[Case, BaseException] = {}
    jobs = {
        case: partial(trial, make, train, plan[case], limit) for case in plan if case not in done
    }

    def finish(case: Case, outcome: Returns | BaseException) -> None:
        if isinstance(outcome, BaseException):
            failed[case] = outcome
        else:
            done[case] = outcome
            journal.add(keys.get(case, ""), *case, outcome)
        tick()

    notes, interrupted = list(survey.warnings), False
    try:
        with progress_bar(name_of(train), len(jobs) or 1) as tick:
            _work(jobs, executor, finish)
    except KeyboardInterrupt:
        if not done:
            raise
        interrupted = True
        notes.append(f"Interrupted, with {len(done)} of {len(plan)} trainings finished.")
    if not done:
        first = failed[min(failed)]
        raise MazegapError(f"Every training failed. The first: {_cause(first)}") from first
    notes += [
        f"The training with n={size} in run {run} failed, and is left out: {_cause(error)}"
        for (size, run), error in sorted(failed.items())
    ]
    if cut := cut + sum(returns.cut for returns in done.values()):
        notes.append(
            f"{cut:,} episodes had not ended after max_steps={limit}, and were cut there with "
            "the return they had."
        )
    for note in notes:
        warnings.warn(note, stacklevel=2)
    settings = {"env": name_of(env), "train": name_of(train), **chosen.values()}
    settings |= {"max_steps": limit, "known_by": survey.known_by}
    by_size = {size: [done[case] for case in sorted(done) if case[0] == size] for size in sizes}
    return gap_report(by_size, random, settings, notes, remarks, interrupted)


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


def _source(train: Train) -> object:
    """Its whole file, or only itself if that file is the script or notebook that calls us."""
    if isinstance(train, partial):
        return _source(train.func), repr(train.args), repr(train.keywords)
    try:
        is_callers = train.__module__ == "__main__"
        return inspect.getsource(train), None if is_callers else inspect.findsource(train)[0]
    except (OSError, TypeError):
        return name_of(train)


def _read_sizes(n: int | Iterable[int]) -> list[int]:
    given = n if isinstance(n, Iterable) and not isinstance(n, str) else [n]
    if sizes := sorted({int(_SIZE.read("n", size)) for size in given}):
        return sizes
    raise MazegapError("n must hold at least one number of training levels.")
