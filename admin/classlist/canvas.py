"""Canvas's bulk download: flat files named `lastfirst_[LATE_]user_attachment_file`."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from referee.admin.classlist.handin import Handin, Person
from referee.proxy.intake.names import is_archive, is_document

_FILE = re.compile(
    r"(?:(?P<name>.*?)_)??(?P<late>LATE_)?(?:anon_(?P<anonymous>[^_]+)|(?P<user>\d+))_"
    r"(?:(?P<attachment>\d+)_(?P<file>.+)|(?P<entry>text|link)\.html)",
    re.IGNORECASE,
)
_MANIFEST_BYTES = 16 * 1024
# Numbered cases and data files are common, so only programs lose a number.
_REUPLOADED = re.compile(
    r"(.+?)-\d{1,2}(\.(?:py|java|jar|js|mjs|ts|c|h|cc|cpp|hpp|go|rs|rb|rkt|sh|ya?ml"
    r"|zip|tgz|tar|tar\.\w+)|)",
    re.IGNORECASE,
)


class _Upload(NamedTuple):
    attachment: int
    file: str
    path: Path
    late: bool
    stem: str  # Up to the file's own name.


def is_canvas_file(path: Path) -> bool:
    return bool(_FILE.fullmatch(path.name)) and path.is_file()


def read_canvas(paths: Sequence[Path]) -> list[Handin]:
    by_user = defaultdict(list)
    for path in paths:
        found = _FILE.fullmatch(path.name)
        assert found
        by_user[found["user"] or "", found["anonymous"] or ""].append((found, path))
    return [_handin(*user, files) for user, files in by_user.items()]


def _handin(user: str, anonymous: str, files: Sequence[tuple[re.Match[str], Path]]) -> Handin:
    name = f"anon_{anonymous}" if anonymous else files[0][0]["name"] or user
    handin = Handin(name, {}, (Person(name, canvas_id=user),), "canvas")
    uploads = sorted(
        _Upload(int(f["attachment"]), f["file"], path, bool(f["late"]), f[0][: f.start("file")])
        for f, path in files
        if f["file"]
    )
    if not uploads:
        return handin._replace(problem=f"a {files[0][0]['entry']} was handed in, and no file")
    kept = _latest(uploads)
    notes = [f"read {up.file} as {own}" for own, up in kept.items() if up.file != own]
    earlier = [up.file for up in uploads if up not in kept.values()]
    notes += [f"left out {file}, an earlier attempt" for file in earlier]
    last = max(kept.values())
    # Canvas may show feedback under the attachment's own name, so a zip is answered by a zip.
    answered = next((up for up in kept.values() if up.file.lower().endswith(".zip")), None)
    return handin._replace(
        source={own: upload.path for own, upload in kept.items()},
        return_name=answered.path.name if answered else f"{last.stem}feedback.html",
        order=last.attachment,
        late=last.late,
        notes=tuple(notes),
    )


def _latest(uploads: Sequence[_Upload]) -> dict[str, _Upload]:
    """By restored name. Attachment numbers rise with time."""
    manifests = [up.path for up in uploads if _restored(up.file).lower() in ("bot.yml", "bot.yaml")]
    small = [path for path in manifests if path.stat().st_size < _MANIFEST_BYTES]
    mentioned = small[-1].read_text("utf-8", errors="replace") if small else ""
    kept = {up.file if up.file in mentioned else _restored(up.file): up for up in uploads}
    work = {name: up for name, up in kept.items() if not is_document(name)}
    if len(work) > 1 and all(map(is_archive, work)):
        latest = max(work.values())
        return {name: up for name, up in kept.items() if name not in work or up == latest}
    return kept


def _restored(file: str) -> str:
    again = _REUPLOADED.fullmatch(file)
    return again[1] + again[2] if again else file
