"""Writes a contest's static site, which works from disk."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from referee.admin.contest.store.results import Results, opened
from referee.admin.progress import Notify
from referee.admin.web.rendering import ASSETS
from referee.admin.web.replay.free_text import HoldsFreeText
from referee.admin.web.replay.sounds import Sound
from referee.admin.web.report.outdated import FOLDER, OURS, TOP_PAGES
from referee.admin.web.report.pages import LACKS_GAME, PageOptions, Pages
from referee.admin.web.report.selection import choose_replays, worth_the_wait
from referee.engine.files.csv_file import write_csv
from referee.engine.files.errors import InputError, RefereeError
from referee.engine.files.units import counted
from referee.engine.files.writing import write_file, writing_in

KEY_FILE = "pseudonyms.csv"
MATCH_KEY_FILE = "match-numbers.csv"

_UNNAMED = b'<meta name="pseudonyms" content="yes">'  # As in templates/base.html.
_REPLACED = ("bots/*.html", "matches/*.html", "sounds/sound-*")


class Written(NamedTuple):
    front_page: Path
    matches: int
    replays: Sequence[int]
    key: Path | None  # Which pseudonym is whose. It lies outside the site.
    offers_more: bool  # Whether other matches can have replays too.
    skipped: int  # Replays that were left out to be quick.


def write_site(
    contest: Path | Results,
    options: PageOptions,
    notify: Notify,
    most: int | None = None,
    wanted: Sequence[int] = (),
    *,
    quick: bool = False,
) -> Written:
    """`wanted` are matches that get a replay whatever the cap. `quick` is for the end of a run."""
    # Opened once, since opening a store of an older version copies it.
    with opened(contest) as results:
        folder = results.database.folder
        pages, site = Pages(results, options), _Site(folder / FOLDER)
        overview, index = pages.overview, folder / FOLDER / "index.html"
        check_ours(index)
        replay = partial(pages.replay, results, sound_url=site.add_sound)
        asked = {number: replay(number) for number in wanted}
        earlier = site.replays()
        site.clear()
        for number, page in asked.items():
            site.add(f"matches/{number}.html", page)
        if pages.lacks_game:
            notify(LACKS_GAME)
        for warning in overview.warnings:
            notify(warning)
        replays, wordy = list(asked), 0
        usual = choose_replays(overview, most) if pages.has_replays else []
        chosen = worth_the_wait(overview, usual, results.seconds(), earlier) if quick else usual
        for number in chosen:
            if number not in asked:
                try:
                    page = replay(number)
                except HoldsFreeText:
                    wordy += 1
                    continue
                except (InputError, RefereeError) as error:
                    notify(f"warning: match {number} has no replay: {error}")
                    continue
                site.add(f"matches/{number}.html", page)
                replays.append(number)
    if wordy:
        notify(f"No replay of {counted(wordy, 'match')}, where {HoldsFreeText.WHY}.")
    pages.replays = set(replays)
    for asset in ASSETS.iterdir():
        site.add(f"assets/{asset.name}", asset.read_bytes())
    for record in overview.bots:
        site.add(f"bots/{record.page}", pages.bot(record))
    for name in TOP_PAGES:
        site.add(name, pages.top(name))
    with_logs, key = len(overview.rows) - len(overview.dropped), _write_key(folder, pages)
    skipped = len(usual) - len(chosen)
    return Written(index, with_logs, replays, key, not overview.withheld.replays, skipped)


def _write_key(folder: Path, pages: Pages) -> Path | None:
    if not (pseudonyms := pages.overview.privacy.pseudonyms):
        return None
    write_csv(folder / KEY_FILE, [("name", "pseudonym"), *sorted(pseudonyms.items())])
    numbers = [(row.id, row.stored) for row in pages.overview.rows.values()]
    write_csv(folder / MATCH_KEY_FILE, [("published", "match"), *numbers])
    return folder / KEY_FILE


def has_pseudonyms(folder: Path) -> bool:
    """Whether the site that is there now uses them."""
    return _UNNAMED in _head(folder / FOLDER / "index.html")


def check_ours(page: Path) -> None:
    if (head := _head(page)) and OURS not in head:
        raise InputError("Referee did not write this file, and will not replace it", str(page))


def _head(page: Path) -> bytes:
    with suppress(OSError), page.open("rb") as file:
        return file.read(1000)
    return b""


class _Site:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._written: set[Path] = set()

    def add(self, name: str, content: str | bytes) -> None:
        write_file(self._folder / name, content)
        self._written.add(self._folder / name)

    def add_sound(self, sound: Sound) -> str:
        name = f"sounds/sound-{hashlib.sha256(sound.data).hexdigest()[:16]}{sound.suffix}"
        if self._folder / name not in self._written:
            self.add(name, sound.data)
        return f"../{name}"

    def replays(self) -> set[int]:
        names = (path.stem for path in self._folder.glob("matches/*.html"))
        return {int(name) for name in names if name.isdecimal()}

    def clear(self) -> None:
        """An earlier site's pages may hold names or stderr that this one is to leave out."""
        earlier = {path for pattern in _REPLACED for path in self._folder.glob(pattern)}
        for path in earlier - self._written:
            if path.suffix != ".html" or OURS in _head(path):
                with writing_in(self._folder):
                    path.unlink()
