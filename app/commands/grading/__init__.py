"""The parts of `mazegap grade`: a file's own process, its supervisor, and the HTML report."""
