"""The Viewer and what figures are made of. This runs in the browser too."""
