"""The catalogue. Each figure is a Panel Viewer: `mazegap.Race`."""

from typing import Any

from app.catalogue import Catalogue

CATALOGUE = Catalogue(__name__, extras=("full-scale",))

__all__ = [*CATALOGUE.class_names.values()]


def __getattr__(class_name: str) -> Any:
    """A Viewer is imported on first use, so that commands that draw nothing don't import Panel."""
    for name, its_class in CATALOGUE.class_names.items():
        if its_class == class_name:
            return CATALOGUE.viewer(name)
    raise AttributeError(f"module 'episodes' has no attribute {class_name!r}")


def __dir__() -> list[str]:
    return __all__
