"""CSV as spreadsheets save it (any separator, titles, blank rows), and as they safely open it."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from referee.engine.files.errors import InputError, excerpt, printable
from referee.engine.files.text import Source, decode_source, folded, read_bytes, single_spaced
from referee.engine.files.writing import write_file

Titles = Mapping[str, Sequence[str]]  # The headings that each field may have.

_MAX_BYTES = 8 * 1024 * 1024
_HEADER_WITHIN = 30
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_GUARDED = re.compile(r"""="(.*)"|'([-+=@'].*|\d+)""")  # How text is kept from being a number.


class CsvRow(NamedTuple):
    line: int
    cells: Mapping[str, str]  # By field. Those without a column are missing.


class CsvFile(NamedTuple):
    source: Source
    separator: str
    header_line: int = 0
    header: Sequence[str] = ()
    columns: Mapping[str, int] = {}  # By field.

    def records(self, strict: bool = False) -> Iterator[tuple[int, list[str]]]:
        """Every row with its line, as typed: titles, the header and other columns too."""
        text = re.sub(r'(?<=") +(?=[,;\t|]|$)', "", self.source.text, flags=re.MULTILINE)
        reader = csv.reader(
            io.StringIO(text), delimiter=self.separator, skipinitialspace=True, strict=strict
        )
        line = 1
        try:
            for cells in reader:
                yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            if strict:
                message = f"broken CSV ({error}); check this row's quotes"
                raise self.source.error(message, line) from None

    def rows(self) -> Iterator[CsvRow]:
        """The values below the header."""
        header = list(map(_value, self.header))
        for index in self.columns.values():
            if list(map(folded, header)).count(folded(header[index])) > 1:
                message = f"the column '{excerpt(header[index])}' is there twice"
                raise self.source.error(message, self.header_line)
        for line, typed in self.records(strict=True):
            cells = list(map(_value, typed))
            if line <= self.header_line or cells in (header, ["```"]) or not any(cells):
                continue
            if any(cells[len(header) :]):
                advice = f"put quotes around a value that holds '{self.separator}'"
                raise self.source.error(f"this row has more cells than the header; {advice}", line)
            cells += [""] * (len(header) - len(cells))
            yield CsvRow(line, {field: cells[index] for field, index in self.columns.items()})


def read_csv(path: Path, titles: Titles, needs: Collection[str]) -> CsvFile:
    """The header is the row with the most `titles`, of those that have a field of `needs`."""
    data = read_bytes(path, _MAX_BYTES)
    if data.startswith(_WORKBOOKS):
        raise InputError("this is a workbook; save it as CSV", str(path))
    source = decode_source(str(path), data)
    known = {folded(title): field for field, some in titles.items() for title in some}
    best = CsvFile(source, ",")
    for separator in ",;\t|":
        for line, cells in CsvFile(source, separator).records():
            if line > _HEADER_WITHIN:
                break
            fields = [known.get(folded(cell)) for cell in cells]
            columns = {field: fields.index(field) for field in fields if field}
            if len(columns) > len(best.columns) and columns.keys() & needs:
                best = CsvFile(source, separator, line, cells, columns)
    if not best.columns:
        wanted = ", ".join(needs)
        raise source.error(f"no header row was found; it needs a column such as: {wanted}", 1)
    return best


def _value(cell: str) -> str:
    text = single_spaced(cell)
    guarded = _GUARDED.fullmatch(text)
    return guarded[guarded.lastindex or 0] if guarded else text


def csv_text(rows: Iterable[Iterable[object]], quote_all: bool = False) -> str:
    text = io.StringIO()
    writer = csv.writer(
        text, lineterminator="\n", quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL
    )
    writer.writerows(map(as_text, row) for row in rows)
    return text.getvalue()


def write_csv(path: Path, rows: Iterable[Iterable[object]]) -> None:
    """With the mark that Excel needs in order to read UTF-8."""
    write_file(path, "\ufeff" + csv_text(rows))


def as_text(cell: object) -> object:
    """An apostrophe stops a formula. One that was there gets another, so no two cells merge."""
    if not isinstance(cell, str):
        return cell
    text = printable(cell, keep="\n")
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@", "'")) else text
