"""A student's end of a ladder: `referee submit`."""
