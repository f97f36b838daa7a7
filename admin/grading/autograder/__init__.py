"""The Gradescope autograder: `pack` makes its zip, and `run` grades inside it."""
