"""Move generation: `compiler` makes steps, `generator` lists moves, `paths` retraces one."""
