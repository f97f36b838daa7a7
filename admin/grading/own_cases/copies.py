"""Tells a student's own case from a copy of one that the student was given."""

import copy
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from lxml import etree

from referee.admin.cases.reading import CASE, MAX_BYTES, Case, read_case, xml_files
from referee.admin.grading.own_cases.reading import is_for, with_settings_of
from referee.admin.match.settings import digest
from referee.engine.files.errors import InputError, RefereeError
from referee.engine.files.text import Source, read_source
from referee.engine.files.xml_file import Node, load_xml
from referee.engine.foul import Foul
from referee.engine.game import Game
from referee.engine.registry import named_game
from referee.proxy import IMPORT_ROOT
from referee.proxy.protocol.dialects.board.situation_xml import HISTORY
from referee.proxy.protocol.exchange import TURN

Originals = Mapping[str, str]  # By a case's digest, what to call it to a student.

_PUBLISHED = Path(IMPORT_ROOT, "referee", "test-cases")
_LONGEST_SCRIPT = 25  # Messages. A student's case may have no more than 20 moves.


def read_originals(given: Iterable[Path], game: Game) -> Originals:
    """The course's cases in these files, and those that come with Referee."""
    if not (ours := xml_files(_PUBLISHED)):
        raise RefereeError(f"Referee's own cases are missing from {_PUBLISHED}; install it again")
    named = {
        path: f"Referee's test-cases/{path.relative_to(_PUBLISHED).as_posix()}" for path in ours
    }
    named |= {path: course_case(path) for path in given}
    originals = {}
    for path, name in named.items():
        with suppress(InputError):  # Then no copy of it could count either.
            if case := _as_a_student_would_have_it(read_source(path, MAX_BYTES), game):
                originals[case_digest(case)] = name
    return originals


def course_case(path: Path) -> str:
    return f"the course's {path.name}"


def original_of(case: Case, originals: Originals) -> str | None:
    """Nothing after a foul is judged, so messages added there make no new case."""
    whole = len(case.script)
    lengths = [whole] if case.expected else range(1, min(whole, _LONGEST_SCRIPT) + 1)
    shorter = (case._replace(script=case.script[:length]) for length in lengths)
    return next(filter(None, map(originals.get, map(case_digest, shorter))), None)


def case_digest(case: Case) -> str:
    """Of what it means: not its layout, letter case, labels, comments or the order within lists."""
    setup = copy.copy(case.setup)
    setup.label = ""
    situation = setup.for_tester() if case.moment == TURN else ()
    script = [_step(step, case) for step in case.script]
    return digest(case.root, case.moment, [_shape(_parsed(line)) for line in situation], script)


def _as_a_student_would_have_it(source: Source, game: Game) -> Case | None:
    root = load_xml(source)
    if root.tag == CASE or not is_for(game, root):
        return None
    assert root.element is not None
    for node in root.children:
        if node.tag in ("OPTION", "RULES") and node.element is not None:
            root.element.remove(node.element)
    bare = source._replace(text=etree.tostring(root.element, encoding="unicode"))
    return read_case(with_settings_of(game, bare), named_game(game.spec))


def _step(step: bytes | Foul, case: Case) -> object:
    if isinstance(step, Foul):
        return step.rule
    text = step.decode(errors="replace")
    try:
        meant = _parsed(case.dialect.stripped(_parsed(text)).lower())
    except InputError:
        return text.split()
    return _shape(meant)


def _parsed(text: str) -> Node:
    return load_xml(Source("case", text))


def _shape(node: Node) -> str:
    attributes = {key: value.split() for key, value in node.attributes.items()}
    parts = list(map(_shape, node.children))
    return digest(node.tag, attributes, parts if node.tag == HISTORY else sorted(parts))
