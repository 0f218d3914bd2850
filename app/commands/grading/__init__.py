"""The parts of `mazegap grade`, from the download to the gradebook."""
