"""A replay that shows a vote table's reasons: what it sensed, the votes, and what decided."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from app.ui import parts, situation
from sim.mazes.solver import MOVE_NAMES, move_offsets
from sim.pictures.chart import Drawing
from sim.pictures.marks import mark
from sim.pictures.markup import Content, Html, el
from sim.world.rollout import Rollouts
from sim.world.senses import OPEN_MOVES, walls_around

LEGEND = (("guess", "no votes here"), ("overruled", "the memory rule overruled the votes"))


@dataclass(frozen=True)
class Decision:
    """One step. Walls, then the memory rule, then the votes, then a coin narrow the moves down."""

    votes: Sequence[int]  # for each of the four moves
    ways: Sequence[int]  # the moves that are not into a wall
    allowed: Sequence[int]  # those of them that the memory rule leaves
    move: int

    @property
    def overruled(self) -> bool:
        return self.move not in self._best(self.ways)

    def explain(self) -> str:
        return " ".join(filter(None, (self._obstacle(), self._choice())))

    def _obstacle(self) -> str | None:
        """Why it can't simply follow the most votes."""
        favourites, open_favourites = self._best(range(4)), self._best(self.ways)
        if not any(self.votes):
            return "It has no votes here."
        if self.overruled:
            among = "The" if open_favourites[0] in favourites else "Walls aside, the"
            return f"{among} votes favour {_names(open_favourites)}, where it has been before."
        if self.move not in favourites:
            return f"The votes favour {_names(favourites)}, but a wall is in the way."
        return None

    def _choice(self) -> str:
        go, best = MOVE_NAMES[self.move], self._best(self.allowed)
        if len(self.ways) == 1:
            return f"The only open way is {go}."
        if self._best(range(4)) == [self.move]:
            return f"The most votes are for {go}, so it goes {go}."
        if self._best(self.ways) == [self.move]:
            return f"Of the open ways, {go} has the most votes."
        if len(self.allowed) == 1:
            return f"The memory rule sends it {go}, the way it has visited least."
        among = "open" if self.allowed == self.ways else "least-visited"
        if len(best) == 1:
            return f"Of the {among} ways, {go} has the most votes."
        return f"Of the {among} ways, {_names(best)} tie, so a coin picks {go}."

    def _best(self, moves: Sequence[int]) -> list[int]:
        most = max(self.votes[move] for move in moves)
        return [move for move in moves if self.votes[move] == most]


def decisions(episodes: Rollouts, memory: bool) -> Iterator[Decision]:
    """Each step of the first episode."""
    route, offsets = episodes.route(0), move_offsets(episodes.mazes.cols).tolist()
    is_open = OPEN_MOVES[walls_around(episodes.mazes)[0, route]]
    for step, tile in enumerate(route[:-1]):
        ways = [move for move in range(4) if is_open[step, move]]
        visits = {way: route[:step].count(tile + offsets[way]) for way in ways}
        allowed = [way for way in ways if not memory or visits[way] == min(visits.values())]
        votes = episodes.preferences[0, step].astype(int).tolist()
        yield Decision(votes, ways, allowed, int(episodes.moves[0, step]))


def replay(
    episodes: Rollouts, caption: str, by_position: bool, memory: bool, close: Content
) -> tuple[Drawing, Html]:
    """The board for the one episode in `episodes`, and all of its replay."""
    route, made = episodes.route(0), list(decisions(episodes, memory))
    marks = []
    for step, (tile, decision) in enumerate(zip(route, made, strict=False), start=1):
        if decision.overruled or not any(decision.votes):
            row, col = divmod(tile, episodes.mazes.cols)
            marks.append(
                mark("overruled" if decision.overruled else "guess", col, row, data_in=step)
            )
    drawing = parts.watch(episodes, 0, "generalist", caption, over=marks)

    # A frame explains the move that comes next, and the last keeps the last decision on show.
    shown, tiles = [*made, made[-1]], [*route[:-1], route[-2]]
    close_up = situation.picture(
        situation.sensed(episodes.mazes, tiles, by_position),
        situation.ballot([each.votes for each in shown], [each.move for each in shown]),
        half_width=3.6,
        half_height=2.5,
    )
    reasons = [f"Step {step}. {each.explain()}" for step, each in enumerate(made, start=1)]
    ending = (
        f"It {parts.outcome(episodes)}; the shortest route is {episodes.mazes.shortest[0]}. "
        "Press Step to see the reason for each move."
    )
    counts = parts.stats(
        _running_count([not any(each.votes) for each in made], "with no votes"),
        _running_count([each.overruled for each in made], "overruled by memory"),
    )
    return drawing, el(
        "div",
        parts.maze_panel(drawing),
        el(
            "div", parts.heading("Its situation, and the votes"), close_up, class_="close-up result"
        ),
        parts.aside(frames=[*reasons, ending]),
        parts.player(len(made), rate=2),
        parts.row(counts, close),
        class_="replay",
    )


def _running_count(happened: Sequence[bool], meaning: str) -> Html:
    so_far = list(accumulate(happened, initial=0))
    return parts.stat(so_far[-1], f"steps {meaning}", frames=so_far)


def _names(moves: Sequence[int]) -> str:
    *others, last = (MOVE_NAMES[move] for move in moves)
    return f"{', '.join(others)} and {last}" if others else last
