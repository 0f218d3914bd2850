"""The honest test for any Gymnasium environment: `leak` and `gap`. None of it goes to a browser."""

import app.gym  # noqa: F401 (first, as it says how to install Gymnasium)
