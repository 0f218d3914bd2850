"""A replay that shows a vote table's reasons: what it sensed, the votes, and what decided."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from app.ui import parts, situation
from app.ui.scene import Film, Scene
from sim.mazes.solver import move_offsets
from sim.pictures.marks import mark
from sim.pictures.markup import Html, el
from sim.words import N_, gettext
from sim.world.rollout import Rollouts
from sim.world.senses import OPEN_MOVES, walls_around

LEGEND = (
    *parts.ENDS,
    ("guess", N_("no votes here")),
    ("overruled", N_("the memory rule overruled the votes")),
)
_GOES = (N_("It goes up."), N_("It goes right."), N_("It goes down."), N_("It goes left."))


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
        return f"{gettext(_GOES[self.move])} {gettext(self._reason())}"

    def _reason(self) -> str:
        best = self._best(self.allowed)
        if len(self.ways) == 1:
            return N_("That is the only open way.")
        if self._best(range(4)) == [self.move]:
            return N_("That way has the most votes.")
        if self._best(self.ways) == [self.move]:
            return N_("Of the ways with no wall, that has the most votes.")
        if self.overruled:
            return N_(
                "The votes favour a way where it has been more often, so memory overrules them."
            )
        if len(best) == 1 and any(self.votes):
            return N_("The votes tie, and it has been that way least.")
        if len(best) == 1:
            return N_("It has no votes here, and it has been that way least.")
        if any(self.votes):
            return N_("The votes tie, so a coin decides.")
        return N_("It has no votes here, so a coin decides.")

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


def scene(episodes: Rollouts, caption: str, by_position: bool, memory: bool) -> Scene:
    """The replay of the one episode in `episodes`."""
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
        half_width=2.9,
        half_height=2.5,
    )
    senses = el(
        "div", parts.heading(gettext("Its situation, and the votes")), close_up, class_="result"
    )
    shortest = gettext("The shortest route has {n}.", n=int(episodes.mazes.shortest[0]))
    return Scene(
        question="",
        picture=el("div", parts.mazes(drawing), senses, class_="replay"),
        answer=f"{parts.ending(episodes)} {shortest}",
        numbers=parts.stats(
            _running_count([not any(each.votes) for each in made], gettext("moves with no votes")),
            _running_count([each.overruled for each in made], gettext("overruled by memory")),
        ),
        film=Film(len(made), list(enumerate(each.explain() for each in made)), rate=1.5),
        legend=LEGEND,
        slide=[drawing],
    )


def _running_count(happened: Sequence[bool], meaning: str) -> Html:
    so_far = list(accumulate(happened, initial=0))
    return parts.stat(so_far[-1], meaning, frames=so_far)
