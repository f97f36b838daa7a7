"""Every command, argument, flag and default that release 1's --help showed."""

import os
import re
import subprocess
import sys

import pytest

from tests.release.support import released

COMMANDS = released("flags")
# One process for all the pages, since starting one takes far longer than a page.
PRINT_PAGES = """
import contextlib, runpy, sys
for command in sys.argv[1:]:
    sys.argv = [*command.split(), "--help"]
    with contextlib.suppress(SystemExit):
        runpy.run_module("referee", run_name="__main__")
    print("\\f")
"""


def help_pages(commands):
    environment = os.environ | {"TYPER_USE_RICH": "0"}
    command = [sys.executable, "-c", PRINT_PAGES, *commands]
    text = subprocess.check_output(command, env=environment, text=True)
    return dict(zip(commands, text.split("\f"), strict=False))


def entries(page, heading):
    """Each entry under a heading, as its first column and its text."""
    section = re.search(rf"(?ms)^{heading}:\n(.*?)(?:^\S|\Z)", page)
    for entry in re.split(r"\n(?=  \S)", section[1]) if section else ():
        first, *rest = re.split(r"\s{2,}", entry.strip())
        yield first, " ".join(rest)


def arguments_of(page):
    return [
        {"required": "required]" in text, "repeats": "..." in name}
        for name, text in entries(page, "Arguments")
    ]


def flags_of(page):
    flags = {}
    for first, text in entries(page, "Options"):
        words = first.replace(",", "").split()
        for flag in (word for word in words if word.startswith("-")):
            flags[flag] = {
                "takes_value": not words[-1].startswith("-"),
                "required": "required]" in text,
                "text": text,
            }
    return flags


@pytest.fixture(scope="module")
def pages():
    return help_pages(list(COMMANDS))


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_takes_what_it_took(pages, command):
    old, arguments, flags = (
        COMMANDS[command],
        arguments_of(pages[command]),
        flags_of(pages[command]),
    )
    assert len(arguments) >= len(old["arguments"])
    for was, now in zip(old["arguments"], arguments, strict=False):
        assert now["repeats"] >= was["repeats"]
    assert sum(a["required"] for a in arguments) <= sum(a["required"] for a in old["arguments"])
    for flag, was in old["flags"].items():
        assert flag in flags
        assert flags[flag]["takes_value"] == was["takes_value"], flag
        if was["default"]:
            words = re.findall(r"[\w:./-]*\w", flags[flag]["text"])
            assert was["default"] in words, flag
    required = {flag for flag, now in flags.items() if now["required"]}
    assert required <= {flag for flag, was in old["flags"].items() if was["required"]}
