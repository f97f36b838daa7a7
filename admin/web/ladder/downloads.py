"""Files to save. None is ever shown as a page of the site."""

import io
import re
from collections.abc import Mapping
from zipfile import ZipFile

from flask import Response, send_file

from referee.engine.files.writing import file_stem, unused_name
from referee.proxy.intake.names import ARCHIVE_SUFFIXES


def attachment(data: bytes, name: str) -> Response:
    kind = "application/octet-stream"
    response = send_file(io.BytesIO(data), kind, as_attachment=True, download_name=name)
    response.headers["Cache-Control"] = "no-store"
    return response


def upload_as_attachment(files: Mapping[str, bytes], team: str, number: int) -> Response:
    """One archive is given as it came, and anything else in a zip."""
    stem = f"{file_stem(team)}-v{number}"
    for name, data in files.items():
        for suffix in ARCHIVE_SUFFIXES:
            if len(files) == 1 and name.lower().endswith(suffix):
                return attachment(data, stem + suffix)
    with ZipFile(zipped := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            # The names are a student's, and must not lead out of the folder of whoever unzips.
            parts = (part for part in re.split(r"[/\\:\0]", name) if part.strip(". "))
            path = "/".join(parts)[-1000:].lstrip("/") or "file"
            archive.writestr(unused_name(path, archive.NameToInfo), data)
    return attachment(zipped.getvalue(), f"{stem}.zip")
