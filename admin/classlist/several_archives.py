"""Puts together work that came in several uploads, such as `bot.zip` and `tests.zip`.

Intake opens an archive only if it is all that there is.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from referee.admin.classlist.handin import Handin
from referee.admin.classlist.programs import is_entry_point, is_program
from referee.engine.files.errors import RefereeError
from referee.proxy.intake.errors import Refusal
from referee.proxy.intake.names import default_name, is_archive, is_document, is_junk
from referee.proxy.intake.unpacking.archives import read_archive
from referee.proxy.intake.unpacking.files import Files, folders_of, write_files

_TESTS = re.compile(r"(?:test|case)[^/]*(?:/.*)?", re.IGNORECASE | re.DOTALL)
_MANIFESTS = ("bot.yml", "bot.yaml")


def with_archives_opened(handin: Handin, new_folder: Callable[[], Path], max_size: int) -> Handin:
    """It calls `new_folder` if it has files to unpack."""
    try:
        uploads = _uploads(handin)
        if handin.problem or sum(not is_document(name) for name in uploads) < 2:
            return handin
        opened, damaged = _read_archives(uploads, max_size)
    except OSError:  # Intake will meet the same, and leave only this submission ungraded.
        return handin
    loose = {name: path for name, path in uploads.items() if name not in {*opened, *damaged}}
    with_code = [name for name, files in opened.items() if _holds_bot(files)]
    if not (_holds_bot(loose) or with_code):
        # The bot may be in the damaged one, and alone intake says what is wrong with it.
        return _only(handin, uploads, max(damaged, key=_is_not_tests)) if damaged else handin
    if len(with_code) + _holds_bot(loose) > 1:
        handin = handin._replace(guess="Several uploads hold code, and we chose how to join them.")
    if _has_entry_point(loose) or not with_code:  # The bot may read its archives as they are.
        loose |= {name: uploads[name] for name in uploads if _is_not_tests(name)}
        closed = [name for name in with_code if name in loose]
        handin = _leaving_out(
            handin, [f"the code in {name}, which stays packed" for name in closed]
        )
    opened = {name: files for name, files in opened.items() if name not in loose}
    handin = _leaving_out(handin, [f"{n}: {why}" for n, why in damaged.items() if n not in loose])
    if not opened and len(loose) == len(uploads):
        return handin
    # An archive of data stays too, since the bot may expect it in either form.
    loose |= {
        name: uploads[name] for name in opened if name not in with_code and _is_not_tests(name)
    }
    return _merged(handin, opened, loose, new_folder())


def _merged(
    handin: Handin, opened: Mapping[str, Files], loose: Mapping[str, Path], scratch: Path
) -> Handin:
    merged: Files = {}
    any_entry_point = any(map(_has_entry_point, opened.values()))
    for name, packed in reversed(list(opened.items())):  # Canvas's are in the order of upload.
        is_bot = _has_entry_point(packed) if any_entry_point else _holds_bot(packed)
        files = _placed(name, packed, is_bot)
        if clash := _clash(files, merged):
            why = f"{name}, since another archive has a different {clash}"
            handin = _leaving_out(handin, [why])._replace(guess=f"We left out {why}.")
        else:
            merged = files | merged
            handin = handin._replace(notes=(*handin.notes, f"unpacked {name}"))
    try:
        write_files(merged, scratch)
    except OSError as error:
        raise RefereeError(f"cannot unpack into {scratch}: {error.strerror}") from None
    folders = folders_of(merged)
    kept = {name: path for name, path in loose.items() if name not in folders}
    handin = _leaving_out(handin, [f"{name}, named as a folder" for name in loose.keys() & folders])
    return handin._replace(source={name: scratch / name for name in merged} | kept)


def _uploads(handin: Handin) -> dict[str, Path]:
    """Empty for a project that has folders of its own."""
    source = handin.source
    if not isinstance(source, Path):
        return dict(source)
    paths = [p for p in sorted(source.iterdir()) if not is_junk(p.name)] if source.is_dir() else []
    flat = all(path.is_file() and not path.is_symlink() for path in paths)
    return {path.name: path for path in paths} if flat else {}


def _bots_code(paths: Iterable[str]) -> list[str]:
    return [p for p in paths if is_program(p) and not _TESTS.fullmatch(p) and p not in _MANIFESTS]


def _holds_bot(paths: Iterable[str]) -> bool:
    return bool(_bots_code(paths))


def _has_entry_point(paths: Iterable[str]) -> bool:
    return any(map(is_entry_point, _bots_code(paths)))


def _is_not_tests(name: str) -> bool:
    return not (is_archive(name) and _TESTS.fullmatch(name))


def _read_archives(
    uploads: Mapping[str, Path], room: int
) -> tuple[dict[str, Files], dict[str, str]]:
    """The files of those that open, and why the others do not. All share one limit."""
    opened, damaged = {}, {}
    for name, path in uploads.items():
        if not is_archive(name) or "/" in name:
            continue
        try:
            if path.stat().st_size > room:
                raise Refusal("it is past the limit on a submission's size")
            opened[name] = read_archive(name, path.read_bytes(), [], room)
            room -= sum(map(len, opened[name].values()))
        except Refusal as refusal:
            damaged[name] = refusal.reason
    return opened, damaged


def _placed(name: str, files: Files, is_bot: bool) -> Files:
    """The bot comes out of its top folder, and loose cases go into one."""
    tops = {path.partition("/")[0] for path in files}
    if _TESTS.fullmatch(name) and all(path.lower().endswith(".xml") for path in tops):
        return {f"{default_name(Path(name))}/{path}": data for path, data in files.items()}
    if is_bot and len(tops) == 1 and not tops & files.keys():
        return {path.partition("/")[2]: data for path, data in files.items()}
    return files


def _clash(files: Files, merged: Files) -> str | None:
    """A path which shows that the two are versions of one piece of work."""
    differing = (p for p in files if is_program(p) and merged.get(p, files[p]) != files[p])
    both = (folders_of(files) & merged.keys()) | (folders_of(merged) & files.keys())
    return min((*differing, *both), default=None)


def _only(handin: Handin, uploads: Mapping[str, Path], name: str) -> Handin:
    others = [f"{other}, which holds no bot" for other in uploads if other != name]
    return _leaving_out(handin, others)._replace(source={name: uploads[name]})


def _leaving_out(handin: Handin, files: list[str]) -> Handin:
    return handin._replace(left_out=(*handin.left_out, *files))
