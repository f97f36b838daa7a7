"""The Gradescope autograder: `pack` makes its zip, and `main` runs inside it."""
