"""How each piece moves, in words."""

from referee.engine.games.chess.model.geometry import DIAGONAL, ORTHOGONAL, Board
from referee.engine.games.chess.model.men import PieceType, any_of, with_article
from referee.engine.games.chess.model.patterns import OVERTAKE, RANGE, UNLIMITED, Pattern, Term
from referee.engine.games.chess.model.reach import headings
from referee.engine.games.chess.model.variant import Variant

_WAYS = {"f": "forward", "b": "backward", "l": "left", "r": "right", "s": "sideways"}
_WAYS |= {"v": "forward or backward"}
_ANY_LINE = (0, 0)  # Stands for a straight term and a diagonal one that are otherwise alike.


def legend_words(kind: PieceType, variant: Variant) -> str:
    if kind.neutral:
        moved = variant.codes[kind.letter, len(variant.sides)] == variant.turn.shared
        if not moved:
            return "Belongs to nobody, never moves, blocks, and cannot be taken."
        how = movement_words(kind, variant) if kind.patterns else "goes to any other empty square"
        return f"Moved by each side after its own move: it {how}. It blocks and cannot be taken."
    sentences = [movement_words(kind, variant), *_traits(kind, variant)]
    return " ".join(f"{text[0].upper()}{text[1:]}." for text in sentences)


def movement_words(kind: PieceType, variant: Variant) -> str:
    clauses = [clause for pattern in kind.patterns for clause in _pattern(pattern, kind, variant)]
    return "; or ".join(dict.fromkeys(clauses)) or "does not move"


def _traits(kind: PieceType, variant: Variant) -> list[str]:
    traits = []
    if any(kind.facings[n] != side.facing for n, side in enumerate(variant.sides)):
        traits.append("faces another way than its owner")
    for mutation in kind.mutations:
        when = f"on reaching {mutation.region.words}" if mutation.region else "on capturing"
        verb = "may become" if mutation.optional else "becomes"
        traits.append(f"{verb} {_names(mutation.to, variant)} {when}")
    if kind.custodial == 2:
        traits.append("takes each line of enemies that it encloses against a friend")
    elif kind.custodial:
        traits.append(f"takes an enemy beside it that is enclosed on {kind.custodial} sides")
    if kind.cannot_take:
        traits.append(f"cannot take {_names(kind.cannot_take, variant)}")
    if variant.castling and variant.castling.king == kind.letter and variant.start_castling:
        traits.append(f"may castle with {_names((variant.castling.rook,), variant)}")
    flags = {
        "cannot be taken": kind.iron,
        f"is paralysed while an enemy {kind.name} attacks it": kind.paralysis,
        "may not be left in check" if variant.endings.check else "is royal": kind.royal,
    }
    return traits + [text for text, holds in flags.items() if holds]


def _names(letters: tuple[str, ...], variant: Variant) -> str:
    names = (variant.kinds[word].name if len(word) == 1 else word for word in letters)
    return with_article(any_of(names))


def _pattern(pattern: Pattern, kind: PieceType, variant: Variant) -> list[str]:
    overtakes = pattern.capture == OVERTAKE
    screen = "an enemy" if overtakes else "a piece"
    if pattern.over:
        screen = _names(pattern.over, variant)
    legs = [
        [(_motion(term, screen, variant.board), _use(term, pattern, kind)) for term in _merged(leg)]
        for leg in pattern.legs
    ]
    if len(legs) == 1:
        clauses = [motion + use for motion, use in legs[0]]
    else:
        onward = ", then outward " if pattern.outward else ", then "
        chain = onward.join(" or ".join(motion for motion, _ in leg) for leg in legs)
        parts = "" if pattern.exhaustive else " (or only some of these, in order)"
        clauses = [f"{chain}, through empty squares{parts}{legs[-1][0][1]}"]
    tail = ""
    if pattern.repeat:
        tail = ", and again while it can" if overtakes else ", any number of times"
    if pattern.origins:
        tail += f", from {pattern.origins.words}"
    if pattern.targets:
        tail += f", onto {pattern.targets.words}"
    if pattern.relayed_by:
        tail += f", while a friendly {variant.kinds[pattern.relayed_by].name} reaches it"
    return [clause + tail for clause in clauses]


def _merged(leg: tuple[Term, ...]) -> list[Term]:
    both = {term for term in leg if term.leap == ORTHOGONAL and term._replace(leap=DIAGONAL) in leg}
    return [
        term._replace(leap=_ANY_LINE) if term in both else term
        for term in leg
        if term.leap != DIAGONAL or term._replace(leap=ORTHOGONAL) not in both
    ]


def _motion(term: Term, screen: str, board: Board) -> str:
    heading = " or ".join(dict.fromkeys(map(_heading, headings(term, board))))
    cell = "square" if board.shape == "square" else "cell"
    lines = {ORTHOGONAL: "straight", DIAGONAL: "diagonally", _ANY_LINE: "straight or diagonally"}
    leap = f"({term.leap[0]},{term.leap[1]})"
    line = f"{lines.get(term.leap, f'by leaps of {leap}')} {heading}".rstrip()
    line = line.replace("straight sideways", "sideways")
    if term.beyond:
        where = "next to it" if term.most == 1 else "that is first in line"
        far = "just behind" if term.beyond == 1 else "any distance behind"
        if term.whole < UNLIMITED:
            far = f"behind it and at most {term.whole} steps from where it began"
        elif 1 < term.beyond < UNLIMITED:
            far = f"up to {term.beyond} {cell}s behind"
        return f"hops {line} over {screen} {where}, landing {far}"
    if term.leap not in lines and term.most == 1:
        long, short = term.leap
        if board.shape == "square" and long > short:
            leap = f"{long} squares straight" + (f" and {short} aside" if short else "")
        elif board.shape == "square":
            leap = f"{long} squares diagonally" if long == short else leap
        blocked = " unless blocked" if term.blockable else ""
        return f"leaps {leap}{f' ({heading})' if heading else ''}{blocked}"
    if term.most == 1:
        return f"steps one {cell} {line}"
    if term.most == UNLIMITED:
        far = "any distance" if term.least == 1 else f"{term.least} steps or more"
    elif term.least == term.most:
        far = f"exactly {term.most} steps"
    else:
        far = f"{term.least} to {term.most} steps"
    return f"slides {far} {line}"


def _heading(pair: str) -> str:
    first, second = pair[0], pair[1]
    if first == "h":
        return f"with a {_WAYS.get(second, 'mirrored')} twist"
    if second == "h":
        return f"anywhere {_WAYS[first]}"
    return _WAYS[first] if first == second else f"{_WAYS[first]}-{_WAYS[second]}"


def _use(term: Term, pattern: Pattern, kind: PieceType) -> str:
    if pattern.capture == OVERTAKE:
        use = " to take it"
    elif not term.captures:
        use = " without capturing"
    else:
        use = "" if term.moves else " only to capture"
        use += ", capturing from where it stands" if pattern.capture == RANGE else ""
    use += ", also in passing (en passant)" if term.in_passing else ""
    return use + (f", from {kind.initial.words}" if term.initial else "")
