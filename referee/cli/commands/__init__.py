"""One module for each subcommand, holding `command` and the help `PANEL` to list it under.

`referee --help` imports them all, so each imports its machinery inside `command`.
"""
