"""Begins a ladder in a folder, or goes on with the one that is there."""

import secrets
from contextlib import ExitStack
from pathlib import Path

from referee.admin.contest.changes import differences
from referee.admin.contest.ladder.setup import Ladder
from referee.admin.contest.ladder.store import LadderStore
from referee.admin.match.reuse import reuse_warnings
from referee.admin.series.store.backup import back_up
from referee.engine.files.errors import InputError, excerpt
from referee.engine.seeds import fresh_seed
from referee.proxy.intake.names import listing

# A term cannot go by without these changing, and they are no rules of play.
_MAY_CHANGE = ("sandbox", "environment")


def open_ladder(ladder: Ladder, folder: Path, url: str) -> LadderStore:
    """Use it in a `with` block. `url` is where people reach the site."""
    roster = ladder.roster()
    with ExitStack() as opened:
        store = opened.enter_context(LadderStore(folder, write=True))
        with store.database.writing(durable=True):
            _check_references(ladder, store)
            _settle_matches(ladder, store)
            _settle_rules(ladder, store)
            _settle_site(ladder, store, url.rstrip("/"))
            store.notices += store.staff.enrol(roster, list(ladder.references))
        store.people.write_links()
        opened.pop_all()
    return store


def _check_references(ladder: Ladder, store: LadderStore) -> None:
    for name in ladder.references:
        if (team := store.teams.named(name)) and not team.reference:
            message = f"a team plays as '{excerpt(name)}'; give this reference another name"
            raise ladder.config.error(("references", name), message)


def _settle_matches(ladder: Ladder, store: LadderStore) -> None:
    """All the matches of a season are played in the same way."""
    database, file = store.database, ladder.config.value
    now = ladder.contest.description() | {"format": "ladder"}
    stored, season = database.fact("settings", {}), database.fact("season", file.season)
    changes = differences({key: stored[key] for key in stored if key not in _MAY_CHANGE}, now)
    if file.season < season:
        raise ladder.config.error(("season",), f"this ladder is in 'season: {season}' already")
    if file.season > season:
        back_up(database.folder, kept := database.folder / f"season-{season}.db")
        _tell(store, f"Season {file.season} began. The matches before it are in {kept.name}")
    if changes and file.season == season and store.uploads.any_accepted():
        raise _changed(changes, season, database.folder)
    if changes:
        store.staff.record(f"The file changed {'; '.join(changes)}")
    if changes or file.season > season or not stored:
        store.forget_matches()
        database.set_facts(seed=fresh_seed())
    else:
        for key in (key for key in _MAY_CHANGE if stored[key] != now[key]):
            _tell(store, f"The file changed '{key}'. Earlier matches still count")
    if file.seed is not None:
        store.notices.append("warning: 'seed' has no effect; a ladder draws every deal afresh")
    store.notices += reuse_warnings(ladder.settings, len(ladder.contest.sides))
    about = database.fact("about", {"left-out": {}}) | {"tier": ladder.settings.sandbox}
    database.set_facts(settings=now, about=about, season=file.season, by_lot=True)


def _changed(changes: list[str], season: int, folder: Path) -> InputError:
    lines = "".join(f"  {change}\n" for change in changes[:20])
    return InputError(
        f"this folder holds a ladder that was set up differently:\n{lines}Undo the change, or "
        f"add 'season: {season + 1}' to the file, which keeps the links and uploads and starts "
        "the ratings again. Nothing was altered.",
        str(folder),
    )


def _settle_rules(ladder: Ladder, store: LadderStore) -> None:
    old, now = store.database.fact("rules") and store.rules, ladder.rules
    store.database.set_facts(rules=now._asdict())
    if not old or old.freeze == now.freeze:
        return
    _tell(store, f"The freeze moved from {old.shown(old.freeze)} to {now.shown(now.freeze)}")
    if store.staff.frozen_early():
        store.notices.append("The staff's early freeze holds until it is undone on their page.")
    if late := listing(team.label for team in store.uploads.active_but_late()):
        store.notices.append(f"warning: these keep an active version that came after it: {late}")


def _settle_site(ladder: Ladder, store: LadderStore, url: str) -> None:
    database, public = store.database, ladder.config.value.public
    if database.fact("public_in_file") != public:  # Otherwise the staff's switch stays as it is.
        database.set_facts(public_in_file=public, public=public)
    if (before := database.fact("url", url)) != url:
        store.notices.append(f"The links in links.csv now begin with {url}, and not {before}.")
    secret = database.fact("secret") or secrets.token_hex(32)
    database.set_facts(url=url, title=ladder.title, secret=secret)


def _tell(store: LadderStore, text: str) -> None:
    store.staff.record(text)
    store.notices.append(f"{text}.")
