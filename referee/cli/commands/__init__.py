"""The subcommands. `referee --help` imports them all, so each imports its machinery when run."""

# For each panel of the help: its modules, and the commands that are functions there.
PANELS = {
    "Play": {"new": "new", "play": "play", "serve": "serve", "connect": "connect"},
    "Test": {"test": "test", "probe": "probe", "logs": "verify transcript pgn"},
    "Contests": {
        "contest": "demo run standings export",
        "pages": "report watch",
        "compare": "compare",
    },
    "Ladder": {"ladder": "ladder", "submit": "submit"},
    "Grading": {"grading": "grade check gradescope", "fest": "fest", "similar": "similar"},
    "Games": {
        "games": "games rules",
        "check_game": "check-game",
        "positions": "moves perft",
        "balance": "balance",
        "triggers": "triggers",
    },
    "Set-up": {"doctor": "doctor", "cache": "cache"},
}
# Each command's panel and module.
COMMANDS = {
    name: (panel, module)
    for panel, modules in PANELS.items()
    for module, names in modules.items()
    for name in names.split()
}
