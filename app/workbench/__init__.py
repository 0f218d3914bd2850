"""The workbench's Python, which runs in a worker of its own in the browser, without Panel."""
