"""Optional rules: the codes that make a vector depend on them, and choosing which are on."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from referee.engine.files.errors import InputError, excerpt

DEFAULT_SET = "standard"
_OFF = "no-"
_NAME = re.compile(r'(?!no-)[^\s,&"]+')


class RuleCode(NamedTuple):
    """Holds when all the words of any one alternative do."""

    alternatives: Sequence[Sequence[str]] = ((),)

    @classmethod
    def parse(cls, text: str) -> "RuleCode":
        code = cls(tuple(tuple(part.split("&")) for part in text.split(",")))
        for name in code.rules():
            rule_name(name)
        return code

    def rules(self) -> list[str]:
        return [rule_of(word) for words in self.alternatives for word in words]

    def holds(self, on: Collection[str]) -> bool:
        return any(
            all((rule_of(word) in on) != word.startswith(_OFF) for word in words)
            for words in self.alternatives
        )


def rule_of(word: str) -> str:
    return word.removeprefix(_OFF)


def rule_name(text: str) -> str:
    if not _NAME.fullmatch(text):
        raise InputError(
            f"'{excerpt(text)}' cannot name a rule: a name is one word, "
            "without ',', '&' or quotes, that does not start with 'no-'"
        )
    return text


def choose_rules(
    choice: str, rules: Collection[str], sets: Mapping[str, Sequence[str]]
) -> frozenset[str]:
    """The rules that `-o rules=CHOICE` turns on."""
    if choice == DEFAULT_SET and choice not in sets and choice not in rules:
        return frozenset()  # A file need not have optional rules at all.
    on: dict[str, bool] = {}
    for name in map(str.strip, choice.split(",")):
        if name not in sets and rule_of(name) not in rules:
            problem = f"unknown rule '{excerpt(name)}'" if name else "an empty name"
            raise InputError(
                f"{problem} in option 'rules'. Sets: {_listed(sets)}. Rules: {_listed(rules)}"
            )
        for word in sets.get(name, [name]):
            on[rule_of(word)] = not word.startswith(_OFF)
    return frozenset(rule for rule in on if on[rule])


def _listed(names: Collection[str]) -> str:
    return excerpt(", ".join(names), 2000) or "none"
