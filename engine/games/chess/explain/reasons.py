"""The causes of an illegal move that a verdict tells apart."""

from referee.engine.games.chess.model.patterns import OVERTAKE
from referee.engine.games.chess.model.variant import Variant

REASONS = {
    "no-piece": "moves from a square that holds no piece",
    "not-own-piece": "moves a piece that is not its own",
    "no-such-move": "moves a piece in a way that it does not move",
    "wrong-region": "makes a move that is allowed only from or onto other squares",
    "path-blocked": "moves through a piece or a hole",
    "square-taken": "lands on its own piece, a neutral piece or a hole",
    "nothing-to-capture": "makes a capturing move where there is no enemy",
    "cannot-capture": "captures with a move, or a piece, that cannot take that enemy",
    "nothing-to-hop": "hops without the piece that the hop needs",
    "not-relayed": "uses a relayed move out of reach of the piece that lends it",
    "paralysed": "moves a piece that an enemy of its kind paralyses",
    "king-in-check": "leaves its own king in check",
    "gives-check": "gives check where checks are forbidden",
    "capture-compulsory": "declines a capture that is compulsory",
    "chain-unfinished": "stops a chain of captures that can go on",
    "bad-chain": "goes on with a chain of captures that has ended or leads elsewhere",
    "mutation-missing": "does not name the piece that a promotion or mutation gives",
    "bad-mutation": "names a new piece that the move does not give",
    "no-castling-right": "castles without the right to",
    "castling-blocked": "castles across a piece",
    "castling-attacked": "castles out of, through or into check",
    "shared-piece": "does not put the piece that both sides move on a square where it may go",
}


def reasons_in(variant: Variant) -> dict[str, str]:
    """Those that can arise in this variant. Test cases are expected to cover each."""
    kinds = variant.kinds.values()
    patterns = [pattern for kind in kinds for pattern in kind.patterns]
    terms = [term for pattern in patterns for term in pattern.terms()]
    overtakes = [pattern for pattern in patterns if pattern.capture == OVERTAKE]
    hops = any(term.beyond for term in terms)
    long = any(t.blockable or (t.most > 1 and not t.beyond) for t in terms)
    long |= any(len(p.legs) > 1 or (p.repeat and not p.legs[0][0].beyond) for p in patterns)
    chains = any(pattern.repeat for pattern in overtakes)
    castles = bool(variant.castling)
    arises = {
        "wrong-region": any(t.initial for t in terms)
        or any(p.origins or p.targets for p in patterns),
        "path-blocked": long,
        "nothing-to-capture": not all(term.moves for term in terms),
        "cannot-capture": bool(overtakes)
        or not all(term.captures for term in terms)
        or any(man.spared for man in variant.men.values()),
        "nothing-to-hop": hops,
        "not-relayed": any(pattern.relayed_by for pattern in patterns),
        "paralysed": any(kind.paralysis for kind in kinds),
        "king-in-check": variant.endings.check,
        "gives-check": variant.endings.checks_forbidden,
        "capture-compulsory": variant.turn.must_capture,
        "chain-unfinished": chains,
        "bad-chain": chains,
        "mutation-missing": any(kind.mutations for kind in kinds),
        "no-castling-right": castles,
        "castling-blocked": castles,
        "castling-attacked": castles and variant.endings.check,
        "shared-piece": bool(variant.turn.shared),
    }
    return {reason: meaning for reason, meaning in REASONS.items() if arises.get(reason, True)}
