"""How much of their own code each two submissions share.

A submission's own code is what no run of the starter code covers, nor one that most of the class
has. So an edit to the starter code counts for what was typed, and not for the lines around it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from referee.admin.grading.similarity.code import NO_RUN, RUN, Code

_LEAST_CODE = 200  # Reduced characters: a dozen lines. Honest students often agree on less.
_FEWEST_TO_BE_COMMON = 3
_FEWEST_IN_ONE_LANGUAGE = 6


class Shares(NamedTuple):
    matrix: NDArray[np.float64]  # From 0 to 1, for each two submissions.
    runs: Sequence[NDArray[np.intp]]  # By submission and character: a run's number, or 0.


def find_shares(codes: Sequence[Code], starter: Sequence[Code]) -> Shares:
    hashes = [code.hashes() for code in codes]
    distinct = np.unique(np.concatenate([[NO_RUN], *hashes]))
    runs = [np.searchsorted(distinct, each) for each in hashes]
    holders = _holders(runs, len(distinct))
    given = np.isin(distinct, np.concatenate([[NO_RUN], *(code.hashes() for code in starter)]))
    given |= _common(holders, [code.suffix() for code in codes])
    is_run = distinct != NO_RUN
    covered, sizes = np.zeros((len(codes), len(codes))), np.zeros(len(codes))
    for place, own_runs in enumerate(runs):
        if size := len(own_runs):
            reach = min(RUN, size)  # A character is covered by the runs that start just before it.
            covers = sparse.diags_array(
                [1.0] * reach, offsets=range(0, -reach, -1), shape=(size, size)
            ).tocsr()
            own = covers @ (given & is_run)[own_runs] == 0
            counted = np.flatnonzero(~given[own_runs])
            found = covers[np.flatnonzero(own)][:, counted] @ holders[own_runs[counted]]
            covered[place], sizes[place] = (found > 0).sum(axis=0), own.sum()
    smaller = np.maximum(np.minimum.outer(sizes, sizes), _LEAST_CODE)
    counted_runs = [np.where(given[each], 0, each + 1) for each in runs]
    return Shares(np.minimum(covered, covered.T) / smaller, counted_runs)


def _holders(runs: Sequence[NDArray[np.intp]], count: int) -> sparse.csr_array:
    """For each run, the submissions that have it."""
    own = [np.unique(each) for each in runs]
    rows = np.concatenate(own)
    columns = np.repeat(np.arange(len(own)), [len(each) for each in own])
    return sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=(count, len(own)))


def _common(holders: sparse.csr_array, languages: Sequence[str]) -> NDArray[np.bool_]:
    """The runs that most of the class has, or most of those who chose one language."""
    groups = [(np.array([bool(each) for each in languages]), _FEWEST_TO_BE_COMMON)]
    groups += [(np.array(languages) == each, _FEWEST_IN_ONE_LANGUAGE) for each in set(languages)]
    common = np.zeros(holders.shape[0], bool)
    for members, fewest in groups:
        counts = holders @ members.astype(float)
        common |= (counts >= fewest) & (2 * counts > members.sum())
    return common
