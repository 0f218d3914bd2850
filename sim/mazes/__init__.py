"""The maze type, its generators, the solver and the file formats."""
