"""Blackboard's bulk download: flat files named `Assignment_login_attempt_TIME_file`.

Each attempt also has a receipt, `Assignment_login_attempt_TIME.txt`.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from referee.admin.classlist.directory import GROUP_WORDS
from referee.admin.classlist.handin import Handin, Person
from referee.admin.classlist.systems.attempts import latest_attempt
from referee.engine.files.errors import InputError
from referee.engine.files.text import read_source, single_spaced

_FILE = re.compile(r"(.+?_.+?)_attempt_(\d{4}(?:-\d\d){5})(?:\.txt|_(.+))", re.DOTALL)
# `Name: Ada Quill (aquill)`, or a group's name alone.
_RECEIPT = re.compile(r"[^:：\n]{1,30}[:：] *(\S.{0,300}?)(?:\(([^()\n]+)\))?\s*$", re.MULTILINE)


def is_blackboard_file(path: Path) -> bool:
    return bool(_FILE.fullmatch(path.name)) and path.is_file()


def read_blackboard(paths: Sequence[Path], roster: Sequence[Person]) -> list[Handin]:
    files: dict[str, dict[str, dict[str, Path]]] = defaultdict(lambda: defaultdict(dict))
    receipts = {}
    for path in paths:
        found = _FILE.fullmatch(path.name)
        assert found
        stem, date, file = found.groups()
        own = files[stem][date]
        if file:
            own[file] = path
        elif (person := _author(path)) and stem.endswith(f"_{person.login}"):
            receipts[stem] = person
    assignment, handins = _assignment(files, receipts, roster), []
    for stem, attempts in files.items():
        login = stem.removeprefix(assignment)
        person = receipts.get(stem, Person(login, login=login))
        dated = [(date, _attempt(person, date, attempts[date])) for date in sorted(attempts)]
        handins.append(latest_attempt(dated))
    return handins


def _author(receipt: Path) -> Person | None:
    with suppress(InputError):
        if found := _RECEIPT.match(read_source(receipt).text):
            name = single_spaced(found[1])
            return Person(name, login=found[2] or name)
    return None


def _assignment(
    stems: Collection[str], receipts: Mapping[str, Person], roster: Sequence[Person]
) -> str:
    """Its name and a login may both hold `_`, so the receipts or the roster say where to cut."""
    for stem, person in receipts.items():
        return stem.removesuffix(person.login)
    first = min(stems)
    cuts = [first[: found.end()] for found in re.finditer("_(?=.)", first)]
    cuts = [cut for cut in cuts if all(stem[:-1].startswith(cut) for stem in stems)]
    cuts = [cut for cut in cuts if cut[:-1].rpartition("_")[2].lower() not in GROUP_WORDS] or cuts
    logins = {text.casefold() for p in roster for text in (p.login, p.student_id, p.team)}

    def merit(cut: str) -> tuple[int, int]:
        matched = sum(stem.removeprefix(cut).casefold() in logins for stem in stems)
        return matched, -len(cut) if matched else len(cut)

    return max(cuts, key=merit, default="")


def _attempt(person: Person, date: str, files: dict[str, Path]) -> Handin:
    problem = None if files else "text was handed in, and no file"
    handin = Handin(person.name, files, (person,), "blackboard", person.login, problem=problem)
    try:
        time = datetime.strptime(date, "%Y-%m-%d-%H-%M-%S")
    except ValueError:
        return handin
    return handin._replace(submitted=time, order=(time - datetime.min).total_seconds())
