"""Gradescope's export: `submission_N` folders, and a YAML file that says whose they are."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import UTC
from pathlib import Path
from typing import Any

import yaml

from referee.admin.classlist.handin import Handin, Person
from referee.engine.files.errors import InputError
from referee.engine.files.text import read_source, single_spaced
from referee.engine.files.units import parse_date

METADATA = "submission_metadata.yml"

_MAX_BYTES = 256 * 1024 * 1024  # It holds every earlier autograder's output.


def is_gradescope_folder(path: Path) -> bool:
    return bool(re.fullmatch(r"submission_\d+", path.name)) and path.is_dir()


def read_gradescope(paths: Sequence[Path]) -> list[Handin]:
    """Each person keeps only the latest submission that names them."""
    metadata = _metadata(paths[0].with_name(METADATA))
    handins = [_handin(path, metadata.get(path.name)) for path in paths]
    handins.sort(key=lambda handin: (handin.order or 0, int(handin.name.partition("_")[2])))
    latest = {_identity(person): handin for handin in handins for person in handin.people}
    kept = []
    earlier: dict[str, list[str]] = defaultdict(list)
    for handin in handins:
        people = tuple(person for person in handin.people if latest[_identity(person)] is handin)
        if people or not handin.people:
            name = " & ".join(person.name for person in people) or handin.name
            kept.append(
                handin._replace(name=name, people=people, left_out=tuple(earlier[handin.name]))
            )
        else:
            later = latest[_identity(handin.people[0])]
            earlier[later.name].append(f"{handin.name}, an earlier attempt")
    return kept


def _identity(person: Person) -> str:
    return person.email.casefold() or person.student_id or person.name


def _metadata(path: Path) -> Mapping[str, Any]:
    if not path.exists():
        return {}
    source = read_source(path, _MAX_BYTES)
    try:  # The base loader makes only text, lists and mappings, whatever Ruby's tags say.
        data = yaml.load(source.text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise source.error("broken YAML; export it again", mark and mark.line + 1) from None
    return data if isinstance(data, dict) else {}


def _handin(path: Path, entry: object) -> Handin:
    handin = Handin(path.name, path, system="gradescope")
    facts = _fields(entry)
    submitters = facts.get("submitters")
    people = tuple(map(_person, submitters if isinstance(submitters, list) else []))
    handin = handin._replace(people=tuple(person for person in people if person.name))
    created = facts.get("created_at")
    if not (created := _fields(created).get("utc", created)):  # Rails may write a time in parts.
        return handin
    try:
        submitted = parse_date(str(created), UTC)
    except InputError as error:
        raise InputError(f"{path.name}: {error.message}", str(path.with_name(METADATA))) from None
    return handin._replace(submitted=submitted, order=submitted.timestamp())


def _person(entry: object) -> Person:
    facts = _fields(entry)
    name, sid, email = (single_spaced(str(facts.get(key, ""))) for key in ("name", "sid", "email"))
    return Person(name or email or sid, student_id=sid, email=email)


def _fields(entry: object) -> dict[str, Any]:
    return {str(k).lstrip(":"): v for k, v in entry.items()} if isinstance(entry, dict) else {}
