"""Allows for entrants having met different opponents, or in a solo game different deals.

A score is taken to be the bot's own level plus an effect of each other bot at the table, or of the
deal. The effects are fitted by ridge regression. Where all have met all equally, they cancel.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from referee.admin.contest.ratings.design import Design, Floats, Ints
from referee.admin.contest.ratings.played import PlayedMatch, SeatResult
from referee.admin.series.scores import is_offender


def allow_for_opposition(
    played: Sequence[PlayedMatch], scores: Sequence[Sequence[float]]
) -> dict[str, float]:
    """What to add to each bot's mean of `scores`, to get its mean against the whole field."""
    seats = [(match, seat) for match in played for seat in match.seats]
    bots = {name: at for at, name in enumerate(sorted({seat.name for _, seat in seats}))}
    deals = {number: at for at, number in enumerate(sorted({match.deal for match in played}))}
    solo = len(played[0].seats) == 1

    def columns(match: PlayedMatch, seat: SeatResult) -> Iterator[int]:
        if solo:
            yield deals[match.deal]
        for other in match.seats:
            if other is not seat:  # As a partner, a bot has a column of its own.
                yield bots[other.name] + len(bots) * (other.side == seat.side)

    others = np.array([list(columns(*seat)) for seat in seats]).T
    size = len(deals) if solo else 2 * len(bots)
    owner = np.array([bots[seat.name] for _, seat in seats])
    matches = np.bincount(owner)
    meetings = np.bincount((owner * size + others).ravel(), minlength=len(bots) * size)
    met = meetings.reshape(-1, size) / matches[:, None]
    missed = _evenly(met, solo) - met
    clean = np.flatnonzero([not is_offender(seat) for _, seat in seats])
    if np.allclose(missed, 0, atol=1e-12) or not len(clean):
        return {}
    design = Design(others[:, clean], np.ones((len(others), len(clean))), size)
    effects = _effects(design, owner[clean], np.array(scores, float).ravel()[clean])
    # An offender gets the lowest score whoever it meets.
    allowances = missed @ effects * np.bincount(owner[clean], minlength=len(bots)) / matches
    return dict(zip(bots, map(float, allowances), strict=True))


def _evenly(met: Floats, solo: bool) -> Floats:
    """How often each bot would meet each column in a whole round-robin."""
    if solo:
        return np.full_like(met, 1 / met.shape[1])
    others = (1 - np.eye(len(met))) / (len(met) - 1)
    return np.hstack([role.sum(axis=1, keepdims=True) * others for role in np.hsplit(met, 2)])


def _effects(design: Design, owner: Ints, scores: Floats) -> Floats:
    from scipy.sparse.linalg import LinearOperator, lsmr

    def within(values: Floats) -> Floats:
        """Less each bot's own mean, which takes its level out of the fit."""
        return np.asarray(values - np.bincount(owner, values)[owner] / np.bincount(owner)[owner])

    model = LinearOperator(
        (len(scores), design.size),
        matvec=lambda effects: within(design.by_row(effects)),
        rmatvec=lambda gaps: design.by_bot(within(gaps)),
        dtype=float,
    )
    return np.asarray(lsmr(model, within(scores), damp=1, maxiter=1000)[0])
