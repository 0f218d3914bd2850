"""The honest test for any Gymnasium environment: `leak` and `gap`. None of it goes to a browser."""

from importlib.util import find_spec

if find_spec("gymnasium") is None:
    raise ModuleNotFoundError(
        "leak and gap need Gymnasium: install Mazegap with its `gym` extra, "
        "or run `pip install gymnasium`.",
        name="gymnasium",
    )
