"""A student's own XML cases. They are untrusted: they choose neither the game nor its rules."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from referee.admin.cases.judging import judge_script
from referee.admin.cases.reading import CASE, Case, read_case, xml_files
from referee.admin.match.foul_case import DEFAULT_GAME
from referee.engine.files.errors import InputError, excerpt
from referee.engine.files.text import Source, decode_source, read_bytes
from referee.engine.files.xml_file import Node, load_xml
from referee.engine.game import Game
from referee.engine.options import option_text
from referee.engine.registry import named_game
from referee.proxy.intake import Submission
from referee.proxy.protocol.dialects.base import settings_xml

MAX_CHARACTERS = 16 * 1024  # Beside a copy of the rubric's own rule file.
MAX_MOVES = 20

_UP_TO_CONTENT = re.compile(
    r"""(?>(?:\s+|<!--.*?-->|<\?.*?\?>)*)<(?>(?:"[^"]*"|'[^']*'|[^>"'])*)>""", re.DOTALL
)


class OwnCase(NamedTuple):
    name: str  # From the top of the submission.
    case: Case | None = None
    text: str = ""  # With the rubric's options written into it.
    problem: str | None = None


def case_files(submission: Submission, folder: str) -> dict[str, Path]:
    """Without that folder, all are read: Canvas keeps no folders, and a lone one is unwrapped."""
    if not (top := submission.folder):
        return {}
    found = submission.find(folder)
    paths = xml_files(found if found and found.is_dir() else top)
    return {path.relative_to(top).as_posix(): path for path in paths}


def read_own_cases(files: dict[str, Path], game: Game) -> Iterator[OwnCase]:
    """A case comes back with a `problem` unless our own admin agrees with it."""
    for name, path in files.items():
        try:
            source = with_settings_of(game, _read(name, path, game))
            yield OwnCase(name, _confirmed(source, game), source.text)
        except InputError as error:
            line = f"Line {error.line}: " if error.line else ""
            yield OwnCase(name, problem=line + error.message)


def _read(name: str, path: Path, game: Game) -> Source:
    limit = MAX_CHARACTERS + len("".join(settings_xml(game.spec)))
    too_large = InputError(f"the case is larger than the limit of {MAX_CHARACTERS // 1024} KiB")
    if path.stat().st_size > 4 * limit:
        raise too_large
    source = decode_source(name, read_bytes(path, 4 * limit))
    if len(source.text) > limit:
        raise too_large
    return source


def is_for(game: Game, case: Node) -> bool:
    return case.attributes.get("game", DEFAULT_GAME).strip() in (game.name, game.spec.name)


def with_settings_of(game: Game, source: Source) -> Source:
    """The case with the rubric's settings, on its first line so that line numbers hold."""
    root = load_xml(source)
    if not is_for(game, root):
        named = root.attributes.get("game", DEFAULT_GAME).strip()
        advice = f'the case is for {excerpt(named)}; write game="{game.spec.name}" on its root'
        raise source.error(advice, root.line)
    for node in root.children:
        if problem := _foreign_setting(node, game):
            raise source.error(problem, node.line)
    if not root.children or not (head := _UP_TO_CONTENT.match(source.text)):
        return source
    settings, rest = "".join(settings_xml(game.spec)), source.text[head.end() :]
    return source._replace(text=head[0] + settings + rest)


def _foreign_setting(node: Node, game: Game) -> str | None:
    rules = game.spec.rules
    if node.tag == "RULES" and not (rules and rules.text.strip() == node.text.strip()):
        return "the case brings rules of its own; remove <RULES>, and the course's are used"
    if node.tag != "OPTION":
        return None
    name = node.attributes.get("name", "").strip().lower()
    option = next((each for each in game.options if each.name == name), None)
    if option is None or name == game.file_option:
        return f"the case cannot set the option '{excerpt(name)}'"
    if option.parse(node.attributes.get("value", "")) != game.settings[name]:
        return f"the option '{name}' is '{option_text(game.settings[name])}' in this course"
    return None


def _confirmed(source: Source, game: Game) -> Case:
    case = read_case(source, named_game(game.spec))
    if case.root == CASE:
        raise source.error("a <CASE> tests a player, and these cases must test an admin")
    script = b"".join(step for step in case.script if isinstance(step, bytes))
    tag = case.dialect.move_tag
    if tag and len(re.findall(rf"(?i)[<:]{tag}\b".encode(), script)) > MAX_MOVES:
        raise source.error(f"the case has more than the limit of {MAX_MOVES} moves")
    if (verdict := judge_script(case)).status != "pass":
        raise source.error(f"a correct admin disagrees with it: {verdict.message}")
    return case
