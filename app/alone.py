"""Lets `panel serve` on one figure's file show that figure."""

from importlib import import_module
from pathlib import Path


def serve_alone(module: str, file: str) -> None:
    """Ends every figure's file, as `serve_alone(__name__, __file__)`."""
    if module.startswith("bokeh_app_"):  # the name that the server gives the file it runs
        from app.host.server import serve  # here, because it is not shipped to the browser
        from app.site import typeface

        path = Path(file).resolve()
        package = next(folder for folder in path.parents if (folder / "main.py").exists())
        page = f"embed/{path.stem.replace('_', '-')}"
        serve(import_module(package.name).CATALOGUE, page, typeface.for_server())
