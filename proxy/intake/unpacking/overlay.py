"""The instructor's files, which are laid over every submission."""

import posixpath
import re
import sys
from collections.abc import Collection, Sequence
from pathlib import Path

from referee.engine.files.errors import InputError, excerpt
from referee.proxy.intake.errors import Refusal
from referee.proxy.intake.names import folders_above, listing, stem_of, suffix_of
from referee.proxy.intake.unpacking.files import FileCollector, Files, folders_of
from referee.proxy.intake.unpacking.tidy import with_plain_text

_NOT_THE_WORK = re.compile(r"(?i)(^|/)(tests?|node_modules)/|^(setup|conftest)\.py$")
_IMPORTED = re.compile(rb"(?m)^[ \t]*(?:from +(\w+) +import\b|import +(\w+(?: *, *\w+)*))")


def read_overlay(paths: Sequence[Path], suffixes: Collection[str], max_size: int) -> Files:
    """A file goes by its name, and a folder stands for what it holds."""
    files: Files = {}
    for path in paths:
        collector = FileCollector(max_size)
        try:
            if path.is_dir():
                collector.add_folder(path, skip=path)
            else:
                collector.add_file(path.name, path)
            found = collector.finish([])
        except Refusal as refusal:
            reason = refusal.reason.replace("the submission", "the overlay")
            raise InputError(f"'overlay' cannot use {path}: {reason}") from None
        except OSError as error:
            raise InputError(f"'overlay' cannot read {error.filename}: {error.strerror}") from None
        if not found:
            raise InputError(f"'overlay' names {path}, which holds no files")
        if twice := found.keys() & {*files, *folders_of(files)} | folders_of(found) & files.keys():
            raise InputError(f"'overlay' has {listing(twice)} twice; keep one")
        files |= found
    return with_plain_text(files, suffixes, []).files


def lay_over(files: Files, overlay: Files, suffixes: Collection[str], notes: list[str]) -> Files:
    """Each goes in the top folder, or in place of a copy beside the student's highest code."""
    homes, by_letters = _code_folders(files, suffixes), {path.lower() for path in files}
    laid: Files = {}
    for path, data in overlay.items():
        places = [posixpath.join(home, path) for home in homes]
        copies = [place for place in places if place.lower() in by_letters]
        laid |= dict.fromkeys(copies if copies and suffix_of(path) in suffixes else [path], data)
    is_in_the_way = re.compile("|".join(map(_in_the_way_of, laid)), re.IGNORECASE).fullmatch
    kept = {path: data for path, data in files.items() if not is_in_the_way(path)}
    if replaced := [path for path in files if path not in kept and files[path] != laid.get(path)]:
        notes.append(f"the instructor's files replaced the submission's own {listing(replaced)}")
    if added := [path for path in laid if path.lower() not in by_letters]:
        notes.append(f"the instructor's files were added: {listing(added)}")
    return kept | laid


def for_the_driver(files: Files, overlay: Files, call: str, notes: list[str]) -> Files:
    """An instructor's `import agent` must find `Agent.py`, `agent (1).py` or `src/agent.py`."""
    called = call.partition(":")[0].removesuffix(".py")
    if not {"bot.yml", f"{called}.py"} & overlay.keys():  # The student's own code is the start.
        return files
    code = b"\n".join(data for path, data in overlay.items() if suffix_of(path) == ".py")
    names = set(re.findall(r"\w+", b" ".join(map(b" ".join, _IMPORTED.findall(code))).decode()))
    for name in sorted(names - sys.stdlib_module_names - {"referee", *map(stem_of, overlay)}):
        at_top = {path.partition("/")[0] for path in files}
        alike = re.compile(rf"(?i)(copy of )?{name}( ?\(\d+\)|-\d+)?\.(py|ipynb)").fullmatch
        found = [p for p in files if alike(posixpath.basename(p)) and not _NOT_THE_WORK.search(p)]
        if len(found) != 1 or {name, f"{name}.py", f"{name}.ipynb"} & at_top:
            continue
        home, meant = posixpath.join(posixpath.dirname(found[0]), ""), name + suffix_of(found[0])
        rest = {path: data for path, data in files.items() if path != found[0]}
        beside = {p.removeprefix(home): data for p, data in rest.items() if p.startswith(home)}
        raised = {p: data for p, data in beside.items() if p.partition("/")[0] not in at_top}
        files = rest | raised | {meant: files[found[0]]}
        notes.append(f"took {excerpt(found[0])} as {meant}, which the instructor's files import")
    return files


def _code_folders(files: Files, suffixes: Collection[str]) -> list[str]:
    """A `utils.py` further down is another module, and not a copy of the instructor's."""
    code = [p for p in files if suffix_of(p) in suffixes and not _NOT_THE_WORK.search(p)]
    depth = min((path.count("/") for path in code), default=0)
    return sorted({"", *(posixpath.dirname(path) for path in code if path.count("/") == depth)})


def _in_the_way_of(path: str) -> str:
    """A pattern for the path itself, and for whatever would be found before it."""
    same = [re.escape(path) + "(/.*)?", *map(re.escape, folders_above(path)[1:])]
    if path.endswith(".py"):
        same.append(re.escape(path[:-3]) + r"(/__init__\.pyc?|(\.[\w-]+)?\.(so|pyd))")
    return "|".join(same)
