"""A reader who uses a figure's real controls at random, and what must hold after every move.

walk.js stops the page's clock and holds Python back, so a seed always gives the same walk.
"""

import random
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import parse_qsl

from app.site import results
from episodes import CATALOGUE
from tests.browser.driving import state
from tests.slips import slips

SCRIPT = Path(__file__).with_name("walk.js").read_text("utf-8")
PHONE, LAPTOP, EMBED = (375, 667), (1366, 680), (750, 450)
TYPED = {
    "number": ("3", "9", "21", "0"),
    "textarea": ("S..\n.#.\n..G", "#.#\n...", "S..\n.#..\n..G"),
}


@lru_cache(maxsize=32)
def native(name, step, settings):
    """The oracle: a fresh Viewer in this process, which is told only the address and the step."""
    viewer, settings = CATALOGUE.viewer(name), dict(settings)
    if "step" not in settings:  # only a step that the address names brings settings of its own
        settings = viewer().values | settings | {"step": step}
    return viewer(**settings)


class Tab:
    """One figure in a page that has walk.js."""

    def __init__(self, page, name):
        self.page, self.name = page, name
        self.root = page.query_selector(f".figure[data-id={name}]")

    def call(self, function, *given):
        return self.root.evaluate(f"(root, given) => walk.{function}(root, ...given)", list(given))

    def until(self, function):
        self.page.wait_for_function(
            f"root => walk.{function}(root)", arg=self.root, polling=10, timeout=240_000
        )

    def look(self):
        return SimpleNamespace(**self.call("look"))

    def scroll(self):
        self.root.evaluate("root => root.scrollIntoView({block: 'center', behavior: 'instant'})")
        self.page.wait_for_function("root => root.figure.visible", arg=self.root, polling=10)


class Walk(Tab):
    def __init__(self, page, name, seed, sizes, twin=None, reloads=1.0, patience=0):
        """`twin` gives a tab with no Python, in which a share of the moves are tried by `reloads`.

        Python is left to work out any settings that take `patience` seconds here.
        """
        super().__init__(page, name)
        self.seed, self.random, self.sizes = seed, random.Random(f"{name} {seed}"), sizes
        self.twin, self.reloads, self.patience = twin, reloads, patience
        results.for_site(CATALOGUE, [results.Wanted(name)])  # for the oracle
        self.viewer = CATALOGUE.viewer(name)
        self.steps = {step.name: step for step in self.viewer.STEPS}
        self.moves, self.asked, self.had_prose = [], set(), False

    # Moving.

    def wander(self, count):
        with self.at_hand():
            for _ in range(count):
                self.make(self.any_move())

    @contextmanager
    def at_hand(self):
        try:
            self.scroll()
            self.has_python = self.root.evaluate("root => Boolean(root.figure.model)")
            self.make({"kind": "come", "name": "with Python" if self.has_python else "alone"})
            yield self
            self.root.evaluate("root => root.querySelector('.presenting [data-present]')?.click()")
        except Exception as error:
            moves = "\n".join(f"{number}. {move}" for number, move in enumerate(self.moves, 1))
            error.add_note(f"{self.name}, seed {self.seed}, at {self.page.url}, after:\n{moves}")
            raise

    def any_move(self):
        chance, now = self.random, self.now
        if chance.random() < (0.4 if now.isPlaying else 0.03):
            return {"kind": "wait", "name": chance.choice((1, 130, 130))}
        if chance.random() < 0.08:
            return {"kind": "resize", "name": chance.choice(self.sizes)}
        if chance.random() < 0.04:
            return {"kind": "header", "name": f"#{self.name}-{len(self.moves)}"}
        families = {}
        for index, control in enumerate(now.controls):
            families.setdefault(control["family"], []).append(control | {"index": index})
        weights = [self.appeal(family[0]) for family in families.values()]
        [family] = chance.choices(list(families.values()), weights)
        return chance.choice(family) | {
            "taps": chance.choice((1, 1, 1, 2)),
            "at": (chance.uniform(0.02, 0.98), chance.uniform(0.02, 0.98)),
            "is_hasty": chance.random() < 0.15,  # the next move comes before Python's answer
        }

    def appeal(self, control):
        """The way on is likelier than the rest, so that a short walk gets to the later steps."""
        if self.now.phase == "asking" and control["control"] == self.steps[self.now.step].asks:
            return 9
        if control["control"] == "next":
            return 4
        if control["restarts"] or control["act"] or control["control"] in ("how", "share"):
            return 0.5 + self.now.isCovered * (control["kind"] == "summary")
        return 2

    def press(self, name, taps=1, at=(0.5, 0.5)):
        """A move of the test's own choosing."""
        found = [each["name"].startswith(name) for each in self.now.controls]
        assert any(found), f"no {name} among {[each['name'] for each in self.now.controls]}"
        index = found.index(True)
        return self.make(self.now.controls[index] | {"index": index, "taps": taps, "at": at})

    def wait(self):
        return self.make({"kind": "wait", "name": 130})

    def perform(self, move):
        kind, page = move["kind"], self.page
        if kind == "wait":
            page.evaluate("walk.pass", move["name"])
        elif kind == "resize":
            page.set_viewport_size(dict(zip(("width", "height"), move["name"], strict=True)))
            self.scroll()
        elif kind == "header":  # a link within the page
            page.evaluate(
                "hash => new Promise(done => (onhashchange = done, location.hash = hash))",
                move["name"],
            )
        elif kind in ("select", *TYPED):
            node = self.root.evaluate_handle("(r, at) => walk.offered(r)[at]", move["index"])
            if kind == "select":
                node.select_option(index=int(move["at"][0] * move["options"]), force=True)
            else:
                node.fill(TYPED[kind][int(move["at"][0] * len(TYPED[kind]))], force=True)
                node.evaluate("node => node.blur()")
        elif kind != "come":
            x, y = self.call("aim", move["index"], *move["at"])
            is_phone = page.viewport_size["width"] == PHONE[0]
            for _ in range(move["taps"]):
                (page.touchscreen.tap if is_phone else page.mouse.click)(x, y)
                self.until("hasPicture")
                self.check_finger()

    def make(self, move):
        """Makes a move with Python asleep, and then wakes it. Returns what is on screen."""
        twice, at = " twice" * (move.get("taps") == 2), move.get("at", ())
        self.moves.append(f"{move['kind']} {move['name']}{twice} {[round(x, 2) for x in at]}")
        before = self.now if move["kind"] != "come" else None
        self.page.evaluate("walk.sleep()")  # an answer now would change the controls as we aim
        self.call("remember")
        self.perform(move)
        self.until("hasPicture")
        is_affordable = self.is_affordable(after := self.look())
        if is_affordable and not move.get("is_hasty"):
            self.page.evaluate("walk.wake(true)")
            self.until("isSettled")
            self.check_finger()
            after = self.look()
        if before:
            self.check_reach(before, SimpleNamespace(**move), after)
            self.check_move(before, SimpleNamespace(**move), after)
        self.page.evaluate("walk.pass(0.5)")
        self.now = self.look()
        self.check(self.now)
        if not is_affordable:
            self.moves.append("(taken back)")
            self.call("takeBack")
            self.make({"kind": "come", "name": "back"})
        elif self.twin and self.random.random() < self.reloads:
            self.check_reload(self.now)
        return self.now

    def is_affordable(self, now):
        if now.isCurrent or "runs" not in self.viewer.declared:
            return True
        figure = native(self.name, now.step, tuple(now.values.items()))
        if self.patience and not figure.job.is_built:
            figure.work(self.patience)
            return figure.finished
        return figure.job.is_built

    # Checking.

    def check_finger(self):
        other = self.call("underFinger")
        assert other is None, f"“{other}” has come under the finger"

    def check_reach(self, before, move, after):
        """What a move brings up is in view, and it costs neither typed text nor the picture."""
        if move.kind == "summary":
            were_open = dict(before.opened)
            assert [
                name for name, is_seen in after.opened if not is_seen and name not in were_open
            ] == []
        if (
            after.message
            and after.message[0] != (before.message or [""])[0]
            and not after.isCovered
        ):
            assert after.message[1], "the editor's message is out of view"
        is_imported = (
            getattr(move, "edit", "") in ("paste", "meaning", "floor", "xy") or not before.isCurrent
        )
        if move.kind != "textarea" and before.values.get("maze") == after.values.get("maze"):
            assert is_imported or after.draft == before.draft, "the typed text has gone"
        if before.isCurrent and before.isHeld and not (after.isCovered or self.has_python):
            assert after.isHeld or after.isCurrent, "the picture has gone, for want of Python"

    def check_move(self, before, move, after):
        """Nothing has played or been counted that the reader did not ask for and see."""
        does, step = getattr(move, "does", {}), self.steps[before.step]
        is_press, stays = hasattr(move, "control"), after.step == before.step
        drawn = [name for name, each in self.viewer.declared.items() if each.drawn]
        changed = [name for name in drawn if before.values[name] != after.values[name]]
        if is_press and move.restarts:
            self.asked.clear()
        elif is_press and move.control == step.asks:
            self.asked.add(step.name)
        if self.steps[after.step].asks and after.step not in self.asked:
            assert after.phase == "asking", "it shows an answer that was not asked for"
        if not is_press and move.kind == "wait":
            return
        if (not is_press or move.isIdle) and before.isCurrent:
            then, now = ((v.phase, v.frame, v.isPlaying) for v in (before, after))
            assert (changed, now) == ([], then), "it moved on by itself"
        if not is_press or move.undoes:
            return
        if goal := move.goes or does.get("goes"):
            assert after.step == goal, "the button did not lead where it says"
        if after.phase == "asking" and not (move.act or "plays" in does) and changed:
            assert (after.frame, after.isPlaying) == (0, False), "it plays unasked"
        if does.get("counted") and changed:
            name = does["next"][0]
            assert (before.phase, before.isCurrent) == ("told", True), "an unseen run was counted"
            assert int(after.values[name]) == int(before.values[name]) + 1, "a run was skipped"
        is_new = changed or before.phase == "asking"
        if is_new and stays and after.isCurrent and after.phase != "asking" and move.taps == 1:
            film = self.root.evaluate("root => root.figure.state.picture.film")
            if film and film["autoplay"]:
                start = min(does.get("plays", [0])[0], before.frame)
                assert (after.frame, after.isPlaying) == (start, True), "a new film did not play"
        if stays and changed and not move.restarts:
            assert after.pins == before.pins, "the pins went"

    def check(self, now):
        assert self.page.problems + now.errors == []
        assert self.call("layoutFaults") == []
        step = self.steps[now.step]
        if now.phase == "asking":
            assert not now.showsAnswer, "an answer stands beside its question"
        if now.phase == "asking" and now.isCurrent and now.isFinished and not now.isCovered:
            assert step.asks in [each["control"] for each in now.controls], "a dead end"
        if now.showsProse and not self.had_prose:
            seen = self.viewer.route.stage_of(step) - (now.phase != "told")
            last = [each for each in self.steps.values() if not each.further][-1]
            is_over = step is last and now.phase == "told"
            assert is_over or seen >= self.viewer.PROSE_STAGE, (
                "the prose tells before the figure has"
            )
        self.had_prose = now.showsProse
        for name, each in now.guesses.items():
            assert each["guess"] == (now.values | now.left[name])[each["setting"]], "a stale guess"
        if not now.isCurrent:
            assert not now.showsResults, "results of other settings are on show"
        elif now.isFinished:
            self.check_against_native(now)

    def check_against_native(self, now):
        """The address, the controls, the picture and the sentence all say the same."""
        linked = {
            key.removeprefix(f"{self.name}."): value for key, value in parse_qsl(now.search[1:])
        }
        linked = {k: v for k, v in linked.items() if k in self.viewer.declared and k != "stage"}
        figure = native(self.name, now.step, tuple(linked.items()))
        assert linked.items() <= figure.values.items(), "the address has what is not on screen"
        assert [pair for pair in now.inputs if figure.values[pair[0]] != pair[1]] == []
        figure.run()
        picture = figure.picture()
        assert slips(picture) == []
        regions = {name: picture["regions"][name] for name in ("question", "picture", "numbers")}
        film = picture["film"] or {"early": (), "length": 0}
        assert self.call("unlike", regions, now.frame if picture["film"] else 10**6) == []
        early = next((words for last, words in film["early"] if now.frame <= last), None)
        if now.phase == "asking":
            assert now.sentence == ((now.frame and early) or picture["invitation"])
        elif not now.hasOwnSentence:
            assert now.sentence == (early or picture["answer"])
            assert (now.phase == "told") == (now.frame == film["length"])

    def check_reload(self, now):
        """A film that was under way is at its end. What needs Python is not there to compare."""
        twin = self.twin()
        twin.evaluate(
            "([kept, address]) => history.replaceState(kept, '', address)",
            self.page.evaluate_handle("[history.state, location.href]").json_value(),
        )
        twin.reload()
        (tab := Tab(twin, self.name)).scroll()
        tab.until("hasPicture")
        again, same = tab.look(), ["step", "values", "pins", "errors", "guesses"]
        if again.isCurrent and now.isCurrent and now.isFinished and not now.isPlaying:
            same += ["phase", "frame", "sentence", "words", "played", "showsProse"]
        assert not again.isPlaying, "a reload plays it unasked"
        assert {k: vars(again)[k] for k in same} == {k: vars(now)[k] for k in same}, "on a reload"


def let_python_in(page):
    page.evaluate("walk.wake(true), walk.letPythonIn()")
    state(page)
