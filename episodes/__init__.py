"""The catalogue. Each figure is a Panel Viewer: `mazegap.Race`."""

from app.catalogue import Catalogue

CATALOGUE = Catalogue(
    __name__,
    extras=("full-scale", "playground"),
    paged=("playground",),
    advanced=("doors", "context"),
)
