"""Running a checked file: `compiler` makes steps for `machine`; `run` checks after each ply."""
