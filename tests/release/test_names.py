"""The names that release 1 exported, and what a program may do with each."""

import inspect
from enum import Enum

import pytest

import referee
from tests.release.support import assert_keeps, released

NAMES = released("names")
BY_POSITION = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")


def plain(value):
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, tuple | list):
        return [plain(each) for each in value]
    return value if isinstance(value, str | int | float | dict | None) else repr(value)


def parameters(function):
    return [
        {"name": each.name, "kind": each.kind.name}
        | ({} if each.default is each.empty else {"default": plain(each.default)})
        for each in inspect.signature(function).parameters.values()
    ]


def assert_takes_the_same_calls(old, function, at):
    new = parameters(function)
    by_name = {each["name"]: each for each in new}
    for index, was in enumerate(old):
        assert was["name"] in by_name, f"{at} no longer takes {was['name']}"
        now = by_name.pop(was["name"])
        assert now["kind"] in (was["kind"], "POSITIONAL_OR_KEYWORD"), at
        assert was["kind"] not in BY_POSITION or new[index] is now, f"{at}: {was['name']} has moved"
        assert_keeps(was | {"kind": now["kind"]}, now, at)
    for added in by_name.values():
        assert "default" in added or added["kind"].startswith("VAR_"), f"{at} needs {added['name']}"


def assert_still_fits(old, value, at):
    if "parameters" in old:
        assert_takes_the_same_calls(old["parameters"], value, at)
    if "value" in old:
        assert_keeps(old["value"], plain(value), at)
    if "fields" in old:
        assert list(value._fields[: len(old["fields"])]) == old["fields"]
    if "abstract" in old:
        assert set(getattr(value, "__abstractmethods__", ())) <= set(old["abstract"])
        assert set(old["bases"]) <= {base.__name__ for base in value.__mro__}
    for name, member in old.get("members", {}).items():
        assert_still_fits(member, getattr(value, name), f"{at}.{name}")


@pytest.mark.parametrize("name", NAMES)
def test_a_public_name_is_used_as_it_was(name):
    assert name in referee.__all__
    assert_still_fits(NAMES[name], getattr(referee, name), name)


def test_errors_and_fouls_keep_their_attributes():
    error = referee.InputError("bad", "contest.yml", 3, 7)
    assert (error.message, error.file, error.line, error.column) == ("bad", "contest.yml", 3, 7)
    foul = referee.Rule("own", referee.Kind.TIMING, "is late").broken("Late.", b"<X/>", "slow")
    assert isinstance(foul, referee.Foul)
    facts = foul.kind, foul.rule, foul.message, foul.evidence, foul.reason
    assert facts == ("TIMING", "own", "Late.", b"<X/>", "slow")
