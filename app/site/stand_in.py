"""Sent to the browser in place of a module that is imported but never used; see prune.py."""

__all__ = ()


def __getattr__(name: str) -> type:
    if name.startswith("__"):
        raise AttributeError(name)

    def refuse(*_: object, **__: object) -> None:
        raise ImportError(f"{__name__}.{name} is left out of the site by app/site/prune.py")

    globals()[name] = stand_in = type(name, (), {"__new__": refuse})
    return stand_in
