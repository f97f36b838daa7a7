"""Reading a rule file: `repair` mends its slips, and `rulebook` reads it with the others."""
