"""The instructor's override is written into the bot's bot.yml, and so travels with its files."""

import json
import re

from referee.engine.files.errors import InputError, excerpt
from referee.engine.files.text import Source
from referee.proxy.intake.building.manifest import Manifest, parse_manifest, read_manifest
from referee.proxy.intake.errors import Refusal, UnclearEntryPoint
from referee.proxy.intake.names import listing
from referee.proxy.intake.unpacking.files import Files, find_path
from referee.proxy.intake.unpacking.submission import Override

_SOURCE_FILE = re.compile(
    r"(?<!\S)[\w.][\w./\\-]*\.(?:py|[cm]?js|rb|rkt|java|c|cc|cpp|rs|go|sh)(?!\S)"
)


def with_override(files: Files, override: Override) -> Files:
    try:
        own = read_manifest(files)
    except Refusal:  # A broken file is one of the things that an override mends.
        own = Manifest()
    if find_path(files, override.run):
        override = override._replace(run=f'"{override.run}"')  # Its name may have spaces.
    elif not (override.build or re.search(r"\bcd ", override.run)):
        override = override._replace(
            run=_SOURCE_FILE.sub(lambda m: _meant(m[0], files), override.run)
        )
    keys = {"build": own.build, "run": own.run, "connect": own.connect}
    keys |= {key: value for key, value in override._asdict().items() if value}
    text = json.dumps({key: value for key, value in keys.items() if value}, ensure_ascii=False)
    try:
        parse_manifest(Source("the override", text))
    except InputError as error:
        raise unusable(error.message) from None
    return files | {"bot.yml": text.encode()}


def unusable(problem: str) -> UnclearEntryPoint:
    return UnclearEntryPoint(f"the override cannot be used: {problem}")


def _meant(word: str, files: Files) -> str:
    """The instructor sees the download, which may have folders that tidying has removed."""
    parts = re.split(r"[/\\]", word)
    for start in range(len(parts)):
        if find_path(files, path := "/".join(parts[start:])):
            return path
    raise unusable(f"there is no '{excerpt(word)}' among {listing(files)}")
