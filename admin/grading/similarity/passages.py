"""The passages that two submissions share, each beside its match."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from referee.admin.grading.similarity.code import RUN, Code, SourceFile
from referee.admin.grading.similarity.results import Excerpt, Line

_PLACES_TRIED = 8  # For a run that the other has in many places.
_GAP = 3  # Lines that may differ within one passage.
_MOST_PASSAGES = 25
_MOST_LINES = 150
_LONGEST_LINE = 300


class _Span(NamedTuple):
    file: SourceFile
    lines: set[int]

    def is_near(self, other: "_Span") -> bool:
        return self.file is other.file and 0 <= min(other.lines) - max(self.lines) + 1 <= _GAP + 1

    def excerpt(self) -> Excerpt:
        first, text = min(self.lines), self.file.lines
        shown = range(first, min(max(self.lines) + 1, first + _MOST_LINES))
        lines = [Line(at + 1, text[at][:_LONGEST_LINE], at in self.lines) for at in shown]
        return Excerpt(self.file.path, lines)


def shared_passages(
    codes: tuple[Code, Code], runs: tuple[Sequence[int], Sequence[int]]
) -> list[tuple[Excerpt, Excerpt]]:
    """The longest first. `runs` are those of `Shares`."""
    passages: list[tuple[_Span, _Span]] = []
    for one, other, length in _matches(*runs):
        spans = _span(codes[0], one, length), _span(codes[1], other, length)
        if passages and all(map(_Span.is_near, passages[-1], spans)):
            for before, span in zip(passages[-1], spans, strict=True):
                before.lines.update(span.lines)
        else:
            passages.append(spans)
    passages.sort(key=lambda passage: -len(passage[0].lines))
    return [(one.excerpt(), other.excerpt()) for one, other in passages[:_MOST_PASSAGES]]


def _matches(one: Sequence[int], other: Sequence[int]) -> Iterator[tuple[int, int, int]]:
    """Where each starts in both, and its length. No run crosses the end of a file."""
    places = defaultdict(list)
    for at, run in enumerate(other):
        places[run].append(at)

    def runs_in_a_row(start: int, there: int) -> int:
        count = 0
        while one[start + count] and one[start + count] == other[there + count]:
            count += 1
        return count

    start = 0
    while start < len(one):
        tried = places.get(one[start], ())[:_PLACES_TRIED] if one[start] else ()
        count, there = max(((runs_in_a_row(start, at), at) for at in tried), default=(0, 0))
        if count:
            yield start, there, count + RUN - 1
        start += count + RUN - 1 if count else 1


def _span(code: Code, start: int, length: int) -> _Span:
    for file in code.files:
        if start < len(file.hashes):
            break
        start -= len(file.hashes)
    return _Span(file, set(file.line_of[start : start + length].tolist()))
