"""Parlett notation: conditions, then a distance, then a direction."""

import re

from referee.engine.games.chess.model.geometry import DIAGONAL, ORTHOGONAL
from referee.engine.games.chess.model.patterns import OVERTAKE, UNLIMITED, Pattern, Term
from referee.engine.games.chess.variant_file import MAX_LEAP, MAX_LEGS, NotationError

_LINES = {
    "*": [Term(ORTHOGONAL), Term(DIAGONAL)],
    "+": [Term(ORTHOGONAL)],
    "X": [Term(DIAGONAL)],
    ">": [Term(ORTHOGONAL, ("ff",))],
    "<": [Term(ORTHOGONAL, ("bb",))],
    "<>": [Term(ORTHOGONAL, ("vv",))],
    "=": [Term(ORTHOGONAL, ("ss",))],
    ">=": [Term(ORTHOGONAL, ("ff", "ss"))],
    "<=": [Term(ORTHOGONAL, ("bb", "ss"))],
    "X>": [Term(DIAGONAL, ("ff",))],
    "X<": [Term(DIAGONAL, ("bb",))],
}
_HALVES = {"": (), ">": ("fh",), "<": ("bh",)}
_DIRECTION = r"<>|>=|<=|[Xx][<>]?|[*+<>=]"
_DISTANCE = r"n|[0-9]{1,3}(?:-(?:n|[0-9]{1,3}))?"


def read_parlett(text: str) -> list[Pattern]:
    return _ParlettReader(text).patterns()


class _ParlettReader:
    def __init__(self, text: str) -> None:
        self._text, self._at = text.rstrip(), 0

    def patterns(self) -> list[Pattern]:
        found = [self._alternative()]
        while self._take(","):
            found.append(self._alternative())
        if self._at < len(self._text):
            raise self._error("expected ',' or '.'")
        plain = [pattern for pattern in found if pattern == Pattern(pattern.legs[:1])]
        terms = tuple(dict.fromkeys(term for pattern in plain for term in pattern.legs[0]))
        others = [pattern for pattern in found if pattern != Pattern(pattern.legs[:1])]
        return ([Pattern((terms,))] if terms else []) + others

    def _alternative(self) -> Pattern:
        conditions = self._take("[ico]+")
        if "c" in conditions and "o" in conditions:
            raise self._error("'c' and 'o' exclude each other", back=1)
        parts = [self._leg()]
        while self._take(r"\."):
            if len(parts) == MAX_LEGS:
                raise self._error(f"a chain has at most {MAX_LEGS} legs", back=1)
            parts.append(self._leg())
        if any(part.capture for part in parts) and (len(parts) > 1 or "o" in conditions):
            raise self._error("a capture by leaping ('^') cannot go with '.' or 'o'", back=1)
        parts[0] = parts[0].with_terms(initial="i" in conditions)
        pattern = parts[0]._replace(legs=tuple(part.legs[0] for part in parts))
        return pattern.with_terms(moves="c" not in conditions, captures="o" not in conditions)

    def _leg(self) -> Pattern:
        if self._peek(rf"(?:{_DISTANCE})\s*\("):
            least, most = self._distance()
            self._take(r"\(")
            inner = self._single()
            if not self._take(r"\)"):
                raise self._error("expected ')'")
            if inner.capture and (least, most) == (1, UNLIMITED):
                return inner._replace(repeat=True)
            if inner.capture or any(term.most > 1 for term in inner.legs[0]):
                raise self._error("only a single step or leap can be repeated like this", back=1)
            return inner.with_terms(least=least, most=most)
        return self._single()

    def _single(self) -> Pattern:
        manner = self._take("[~^]")
        if self._peek(r"[0-9]{1,3}\s*/"):
            return self._oblique(manner)
        least, most = self._distance()
        direction = self._take(_DIRECTION).upper()
        if not direction:
            raise self._error("expected a direction: " + " ".join(_LINES))
        lines = _LINES[direction]
        if manner == "~":
            terms = [
                term._replace(leap=(far, far * term.leap[1]))
                for term in lines
                for far in range(least, max(least, min(most, MAX_LEAP)) + 1)
            ]
        elif manner == "^":
            if most < 2:
                raise self._error("a capture by leaping goes at least 2 squares", back=1)
            run_up = most if most == UNLIMITED else most - 1
            terms = [t._replace(least=max(1, least - 1), most=run_up, beyond=1) for t in lines]
        else:
            terms = [term._replace(least=least, most=most) for term in lines]
        return Pattern((tuple(terms),), capture=OVERTAKE if manner == "^" else None)

    def _oblique(self, manner: str) -> Pattern:
        first = int(self._take("[0-9]{1,3}"))
        self._take("/")
        if not (second := self._take("[0-9]{1,3}")):
            raise self._error("expected a number after '/'")
        leap = max(first, int(second)), min(first, int(second))
        if not 0 < leap[0] <= MAX_LEAP:
            problem = f"a leap is at most {MAX_LEAP}" if leap[0] else "a step of (0,0) goes nowhere"
            raise self._error(problem, back=1)
        if manner == "^":
            raise self._error("a capture by leaping ('^') goes in a straight line", back=1)
        term = Term(leap, _HALVES[self._take("[<>]")])
        return Pattern(((term if manner else term.as_blockable(),),))

    def _distance(self) -> tuple[int, int]:
        if not (text := self._take(_DISTANCE)):
            raise self._error("expected a distance such as 1, 1-4 or n")
        low, _, high = ("1-n" if text == "n" else text).partition("-")
        least, most = int(low), UNLIMITED if high == "n" else int(high or low)
        if not 0 < least <= most:
            problem = "the smaller distance comes first" if least else "a step of 0 goes nowhere"
            raise self._error(problem, back=len(text))
        return least, most

    def _peek(self, expression: str) -> re.Match[str] | None:
        while self._text[self._at : self._at + 1].isspace():
            self._at += 1
        return re.compile(expression).match(self._text, self._at)

    def _take(self, expression: str) -> str:
        if match := self._peek(expression):
            self._at = match.end()
        return match[0] if match else ""

    def _error(self, problem: str, back: int = 0) -> NotationError:
        return NotationError(self._text, self._at - back, problem)
