"""Slow libraries are loaded only by the commands that need them."""

import subprocess
import sys

from tests.support import ROOT

CASE = ROOT / "test-cases" / "squadron" / "attacker-not-fighter" / "bombers-attack.xml"
COMMAND = """
import sys
from referee.cli import main
try:
    main()
finally:
    print(*(name for name in ("bs4", "pydantic", "soupsieve.util") if name in sys.modules))
    from bs4 import BeautifulSoup
    print(BeautifulSoup("<p><b>found", "html.parser").select_one("p > b").text)
"""


def loaded_by(*words):
    said = subprocess.check_output([sys.executable, "-c", COMMAND, *words], text=True)
    *_, loaded, selected = said.splitlines()
    assert selected == "found"  # A game that uses the deferred library still has it.
    return loaded


def test_a_case_needs_only_the_decoder():
    assert loaded_by("test", CASE) == "bs4"


def test_our_own_files_need_no_decoder():
    bots = "builtin:random", "builtin:random"
    assert loaded_by("play", "squadron", *bots, "-o", "battles=1", "-o", "battle-turns=10") == ""
