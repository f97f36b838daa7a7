"""Begins a ladder in a folder, or goes on with the one that is there."""

import secrets
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from referee.admin.contest.changes import differences
from referee.admin.contest.ladder.setup import Ladder
from referee.admin.contest.ladder.store import LadderStore
from referee.engine.files.errors import InputError
from referee.engine.seeds import seed_or_fresh

# No result depends on these, or a term cannot go by without their changing.
_MAY_CHANGE = {"sandbox": "the sandbox", "environment": "the environment"}


def open_ladder(ladder: Ladder, folder: Path, url: str) -> LadderStore:
    """Use it in a `with` block. `url` is where people reach the site."""
    roster = ladder.roster()
    with ExitStack() as opened:
        store = opened.enter_context(LadderStore(folder, write=True))
        with store.database.writing(durable=True):
            _settle_matches(ladder, store)
            _settle_rules(ladder, store)
            store.database.set_facts(url=url.rstrip("/"))
            store.notices += store.staff.enrol(roster, list(ladder.references))
        store.people.write_links()
        opened.pop_all()
    return store


def _settle_matches(ladder: Ladder, store: LadderStore) -> None:
    """Once a ranked match is stored, the next must be played in the same way."""
    database, given = store.database, ladder.config.value.seed
    now: dict[str, Any] = ladder.contest.description() | {"format": "ladder"}
    stored, seed = database.fact("settings", {}), database.fact("seed")
    changes = differences({key: stored[key] for key in stored if key not in _MAY_CHANGE}, now)
    if seed is not None and given is not None and given != seed:
        changes.append("seed: differs from the one that the ladder started with")
    if changes and store.uploads.any_accepted():
        lines = "".join(f"  {change}\n" for change in changes[:20])
        message = f"this folder holds a ladder that was set up differently:\n{lines}"
        advice = "Undo the change to go on, or give --out a new folder. Nothing was altered."
        raise InputError(message + advice, str(database.folder))
    if changes:
        store.forget_matches()
        store.staff.record(f"The file changed before any upload was accepted: {'; '.join(changes)}")
    for key, what in _MAY_CHANGE.items():
        if not changes and key in stored and stored[key] != now[key]:
            store.staff.record(f"The file changed {what}")
            store.notices.append(f"warning: {what} has changed; earlier matches still count")
    if seed is None or changes:
        database.set_facts(seed=seed_or_fresh(given), seed_given=given is not None)
    about = database.fact("about", {"left-out": {}}) | {"tier": ladder.settings.sandbox}
    database.set_facts(settings=now, about=about, by_lot=True, title=ladder.title)
    if not database.fact("secret"):
        database.set_facts(secret=secrets.token_hex(32))


def _settle_rules(ladder: Ladder, store: LadderStore) -> None:
    database, now, public = store.database, ladder.rules, ladder.config.value.public
    if database.fact("rules") and store.rules.freeze != now.freeze:
        change = f"from {store.rules.shown(store.rules.freeze)} to {now.shown(now.freeze)}"
        store.staff.record(f"The file moved the freeze {change}")
        store.notices.append(f"The freeze has moved {change}.")
        database.set_facts(closed=None)
    if database.fact("public_in_file") != public:  # Otherwise the staff's switch stays as it is.
        database.set_facts(public_in_file=public, public=public)
    database.set_facts(rules=now._asdict())
