"""CSV files as spreadsheets save them: any separator, titles above the header, blank rows."""

import csv
import io
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from referee.admin.classlist.names import folded, tidy
from referee.engine.files.errors import InputError, excerpt
from referee.engine.files.text import Source, decode_source, read_bytes

_MAX_BYTES = 8 * 1024 * 1024
_HEADER_WITHIN = 30
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_GUARDED = re.compile(r"""="(.*)"|'([-+=@'].*|\d+)""")  # How text is kept from being a number.


class Row(NamedTuple):
    line: int
    cells: Mapping[str, str]  # By field. Those without a column are missing.


class Table(NamedTuple):
    source: Source
    fields: Collection[str]
    rows: Sequence[Row]


def read_table(path: Path, titles: Mapping[str, Sequence[str]], needs: Collection[str]) -> Table:
    """`titles` are the headings of each field. The header has at least one field of `needs`."""
    data = read_bytes(path, _MAX_BYTES)
    if data.startswith(_WORKBOOKS):
        raise InputError("this is a workbook; save it as CSV", str(path))
    source = decode_source(str(path), data)
    known = {folded(title): field for field, some in titles.items() for title in some}
    separator, line, header = _find_header(source, known, needs)
    columns: dict[str, int] = {}
    for index, title in enumerate(header):
        if field := known.get(folded(title)):
            if field in columns and folded(header[columns[field]]) == folded(title):
                raise source.error(f"the column '{excerpt(title)}' is there twice", line)
            columns.setdefault(field, index)
    rows = []
    for number, cells in _records(source, separator, strict=True):
        if number <= line or cells == header or not any(cells) or cells == ["```"]:
            continue
        if any(cells[len(header) :]):
            advice = f"put quotes around a value that holds '{separator}'"
            raise source.error(f"this row has more cells than the header; {advice}", number)
        cells += [""] * (len(header) - len(cells))
        rows.append(Row(number, {field: cells[index] for field, index in columns.items()}))
    return Table(source, columns.keys(), rows)


def _find_header(
    source: Source, known: Mapping[str, str], needs: Collection[str]
) -> tuple[str, int, list[str]]:
    """The separator and the line that give the most known columns."""
    best, most = None, 0
    for separator in ",;\t|":
        for line, cells in _records(source, separator, strict=False):
            if line > _HEADER_WITHIN:
                break
            fields = {known[folded(cell)] for cell in cells if folded(cell) in known}
            if len(fields) > most and fields.intersection(needs):
                best, most = (separator, line, cells), len(fields)
    if best is None:
        titles = ", ".join(needs)
        raise source.error(f"no header row was found; it needs a column such as: {titles}", 1)
    return best


def _records(source: Source, separator: str, strict: bool) -> Iterator[tuple[int, list[str]]]:
    text = re.sub(r'(?<=") +(?=[,;\t|]|$)', "", source.text, flags=re.MULTILINE)
    reader = csv.reader(
        io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict
    )
    line = 1
    try:
        for cells in reader:
            yield line, [_cell(cell) for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise source.error(f"broken CSV ({error}); check this row's quotes", line) from None


def _cell(text: str) -> str:
    text = tidy(text)
    guarded = _GUARDED.fullmatch(text)
    return guarded[guarded.lastindex or 0] if guarded else text
