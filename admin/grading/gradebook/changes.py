"""What a regrade has changed."""

from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from typing import Any

from referee.admin.grading.gradebook.grades import Gradebook
from referee.admin.grading.marks import points_text
from referee.admin.series.store.database import Database


def with_changes(book: Gradebook, database: Database) -> Gradebook:
    if (before := database.fact("grades")) is None:
        return book
    now = f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC"
    moved = (g.name for g in book.grades if before.get(g.name, {}).get("total") != g.total)
    changed_at = (database.fact("changed_at") or {}) | dict.fromkeys(moved, now)
    return book._replace(changes=list(_changes(before, book.record())), changed_at=changed_at)


def _changes(before: Mapping[str, Any], after: Mapping[str, Any]) -> Iterator[str]:
    """A line for each student whose marks differ between two records."""
    for name, new in after.items():
        old = before.get(name)
        if old is None:
            yield f"{name}: new, {_shown(new['total'])}"
        elif old != new and (details := _details(old, new)) is not None:
            yield f"{name}: {_shown(old['total'])} -> {_shown(new['total'])}{details}"
    yield from (f"{name}: no longer listed" for name in before if name not in after)


def _details(old: Mapping[str, Any], new: Mapping[str, Any]) -> str | None:
    moved = [
        f"{check} {_shown(old['checks'][check])} -> {_shown(score)}"
        for check, score in new["checks"].items()
        if old["checks"].get(check, score) != score
    ]
    if moved:
        return f" ({', '.join(moved)})"
    return None if old["total"] == new["total"] else ""


def _shown(score: float | None) -> str:
    return "no mark" if score is None else points_text(score)
