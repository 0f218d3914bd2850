"""One module for each `mazegap` command, with `add_arguments(parser)` and `run(args)`."""
