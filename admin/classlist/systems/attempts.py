"""Chooses among attempts, for the systems whose downloads hold them all."""

from collections.abc import Sequence

from referee.admin.classlist.handin import Handin
from referee.proxy.intake.names import is_document, listing


def latest_attempt(attempts: Sequence[tuple[str, Handin]]) -> Handin:
    """`attempts` are one person's, the earliest first, each with the date in its name.

    One that adds only a report or a comment does not replace the work.
    """
    work = {
        date: {name for name in handin.files() if not is_document(name)}
        for date, handin in attempts
    }
    date, latest = next((each for each in reversed(attempts) if work[each[0]]), attempts[-1])
    left_out = [
        f"the attempt of {other}, which {'is not the latest' if work[other] else 'has no program'}"
        for other in work
        if other != date
    ]
    guess = ""
    if left_out and any(handin.order is None for _, handin in attempts):
        guess = f"The attempts' dates could not be read, and we took that of {date}."
    elif lacking := set().union(*work.values()) - work[date]:
        guess = f"We took the latest attempt alone, and only an earlier one has {listing(lacking)}."
    return latest._replace(left_out=(*latest.left_out, *left_out), guess=guess)
