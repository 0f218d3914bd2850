"""The one error that Mazegap raises for input it refuses."""

from sim.words import gettext


class MazegapError(ValueError):
    """Refused input. The message is one sentence that names the cause."""


def refusal(message: str, /, **fields: object) -> MazegapError:
    """For input that a reader of our pages can give: it is in their language."""
    return MazegapError(gettext(message, **fields))


def quoted(value: object, limit: int = 40) -> str:
    """A user's value, made short and printable enough to stand in a message."""
    text = repr(value)
    return text if len(text) <= limit else text[: limit - 1] + "…"
