"""Does the slow part of a build on all cores, with a bar in a terminal, or else a line for each."""

import sys
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait

from tqdm import tqdm

from app.processes import usable_cores

_STYLE = "{percentage:3.0f}% |{bar:24}| {n} of {total} figures, {elapsed}{postfix}"


def run_all(jobs: Sequence[tuple[str, Callable[[], object]]]) -> None:
    """After a failure or Ctrl+C, no more are begun."""
    pool = ThreadPoolExecutor(usable_cores())
    # With miniters=0 its clock goes on while nothing ends.
    bar = tqdm(total=len(jobs), bar_format=_STYLE, miniters=0, delay=0.4, leave=False, disable=None)
    try:
        waiting = {pool.submit(job): name for name, job in jobs}
        while waiting:
            done, _ = wait(waiting, 0.5, FIRST_COMPLETED)
            for future in done:
                future.result()
                name, count = waiting.pop(future), len(jobs) - len(waiting)
                if bar.disable:
                    print(f"Computed {name} ({count} of {len(jobs)})", file=sys.stderr)
            running = (name for future, name in waiting.items() if future.running())
            bar.set_postfix_str(", ".join(running), refresh=False)
            bar.update(len(done))
    finally:
        bar.close()
        pool.shutdown(cancel_futures=True)
