"""Move generation, and what follows a move: `moves` → `attacks` → `legal` → `turns`."""
