"""The one error that Mazegap raises for input it refuses."""


class MazegapError(ValueError):
    """Refused input. The message is one sentence that names the cause."""


def quoted(value: object, limit: int = 40) -> str:
    """A user's value, made short and printable enough to stand in a message."""
    text = repr(value)
    return text if len(text) <= limit else text[: limit - 1] + "…"
