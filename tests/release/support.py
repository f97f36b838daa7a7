"""Compares what Referee does now with what release 1 did. See the fixtures' README."""

import json
import re
import socket
import subprocess
import sys
from contextlib import contextmanager
from functools import cache

import pytest

from referee import InputError, play_match
from tests.support import ROOT

RELEASE = ROOT / "tests" / "fixtures" / "release-1"
# Fields written for people. They keep their type, and may be reworded.
PROSE = {"message", "summary", "help", "description", "problem", "note", "notes", "notices", "case"}


def released(name):
    return json.loads((RELEASE / "expected" / f"{name}.json").read_text(encoding="utf-8"))


def assert_as_released(name, document, any_value=()):
    """`any_value` names more fields of which only the type counts."""
    assert_keeps(released(name), with_types(document, PROSE | set(any_value)), name)


def assert_keeps(old, new, at):
    """Every field is still there, with its type and its value. Others may have been added."""
    assert type(new) is type(old), f"{at} was {old!r}, and is {new!r}"
    if isinstance(old, dict):
        for key, value in old.items():
            assert key in new, f"{at}.{key} is gone"
            assert_keeps(value, new[key], f"{at}.{key}")
    elif isinstance(old, list):
        assert len(new) == len(old), f"{at} was {old!r}, and is {new!r}"
        for index, pair in enumerate(zip(old, new, strict=True)):
            assert_keeps(*pair, f"{at}[{index}]")
    else:
        same = pytest.approx(old, rel=1e-3) if isinstance(old, float) else old
        assert new == same, f"{at} was {old!r}, and is {new!r}"


def with_types(value, fields, inside=False):
    """The document with `<str>`, `<int>` and so on in place of all that `fields` hold."""
    if isinstance(value, dict):
        return {key: with_types(v, fields, inside or key in fields) for key, v in value.items()}
    if isinstance(value, list):
        return [with_types(each, fields, inside) for each in value]
    return f"<{type(value).__name__}>" if inside and value is not None else value


@cache
def sandbox_works(tier):
    bots = [RELEASE / "files" / "bots" / "fouler.sh"] * 2
    try:
        return play_match("squadron", bots, sandbox=tier)["sandbox"] != "none"
    except InputError:
        return False


def need_sandbox(tier):
    if tier != "none" and not sandbox_works(tier):
        pytest.skip(f"`sandbox: {tier}` gives no sandbox here")


class Server:
    def __init__(self, process):
        self.process = process
        lines = (re.search(r"127\.0\.0\.1:(\d+)", line) for line in process.stderr)
        self.port = int(next(filter(None, lines))[1])

    def connect(self):
        with socket.create_connection(("127.0.0.1", self.port), timeout=60) as connection:
            return connection.makefile("rwb", buffering=0)

    def result(self):
        out, errors = self.process.communicate(timeout=60)
        assert self.process.returncode == 0, errors
        return json.loads(out)


@contextmanager
def serving(*arguments, cwd):
    command = [sys.executable, "-m", "referee", "serve", *arguments, "--port", "0", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=cwd, **pipes) as process:
        try:
            yield Server(process)
        finally:
            process.kill()
