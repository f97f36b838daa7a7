"""A contest's pages, the same on disk and from `watch`."""

from collections.abc import Callable, Container, Mapping
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from referee.admin.contest.logs import check_game_is_named, stored_log
from referee.admin.contest.store.results import Results
from referee.admin.match.settings import Default
from referee.admin.series.scores import score_format
from referee.admin.web.rendering import packed, render
from referee.admin.web.replay.page import replay_data
from referee.admin.web.replay.sounds import Sound, scenario_folder
from referee.admin.web.report.charts import Axis, Shades, TimeChart
from referee.admin.web.report.overview import Overview
from referee.admin.web.report.rows import BotRecord
from referee.engine.files.errors import InputError
from referee.engine.files.units import TimeControl

LACKS_GAME = "This contest's game is a Python file: add --game FILE.py to get replays."

_MATCHES_LISTED = 1000
_CROSS_TABLE_SIZE = 200


class PageOptions(NamedTuple):
    """What the user asked of the pages."""

    pseudonyms: bool = False
    stderr: bool = False
    plugin: str | None = None  # The path of a game in Python.
    triggers: Path | None = None  # The trigger file, beside which its sounds lie.


class Pages:
    def __init__(
        self,
        contest: Path | Results,
        options: PageOptions,
        live: bool = False,
        numbers: Mapping[int, int] | None = None,
    ) -> None:
        self._options, self._live = options, live
        self.overview = Overview(
            contest, pseudonyms=options.pseudonyms, stderr=options.stderr, numbers=numbers
        )
        self.lacks_game = bool(self.overview.settings.get("code")) and not options.plugin
        # The matches that have a replay to link to.
        self.has_replays = not (self.lacks_game or self.overview.withheld.replays)
        rows = self.overview.rows.values() if self.has_replays else ()
        self.replays: Container[int] = {r.id for r in rows if r.stored not in self.overview.dropped}
        self._rendered: dict[str, str] = {}
        self._time = TimeControl.parse(self.overview.settings.get("time", Default.time))
        bots, by_score = self.overview.bots, self.overview.by_score
        measures = [record.standing.measure(self.overview.rank_by) or () for record in bots]
        self._axis = Axis(chain(*measures), least_span=0 if by_score else 50)
        self._score_format = score_format(record.standing.score for record in bots)
        self._shades = Shades(
            record.mean_score(met) or 0 for record in bots for met in record.scores
        )

    def top(self, name: str) -> str:
        if name not in self._rendered:  # A live page asks every second.
            scales = {"axis": self._axis, "shades": self._shades, "widest": self._widest_cell}
            self._rendered[name] = self._render(name, "", most=_CROSS_TABLE_SIZE, **scales)
        return self._rendered[name]

    def bot(self, record: BotRecord) -> str:
        listed = record.matches
        if len(listed) > _MATCHES_LISTED:
            wanted = sorted(listed, key=lambda m: (m[0].id not in self.replays, not m[1].kind))
            listed = sorted(wanted[:_MATCHES_LISTED], key=lambda match: match[0].id)
        chart = TimeChart(record, self._time.seconds)
        return self._render("bot.html", "../", bot=record, listed=listed, chart=chart)

    def replay(
        self, results: Results, number: int, sound_url: Callable[[Sound], str] = Sound.data_url
    ) -> str:
        check_game_is_named(results, self._options.plugin)
        if self.overview.withheld.replays:
            raise InputError(self.overview.withheld.why)
        if (row := self.overview.rows.get(number)) is None:
            if not self.overview.named:
                raise InputError(f"there is no match {number} in the site with pseudonyms")
            results.log(number)  # It may have a better reason.
            if self.overview.is_ladder:
                raise InputError(f"match {number} is no ranked match between active versions")
            raise InputError(f"match {number} no longer counts: a bot was resubmitted or withdrawn")
        log = stored_log(results, row.stored, self._options.plugin)
        near = self.overview.folder, self.overview.folder.parent
        sounds_in = scenario_folder(log.settings.triggers, self._options.triggers, *near)
        data = replay_data(log, self.overview.privacy, sounds_in, sound_url)
        for player, seat in zip(data["players"], row.seats, strict=True):
            player["link"] = f"../bots/{seat.bot.page}"
        return self._render(
            "replay.html",
            "../",
            number=number,
            players=data["players"],
            game=log.result.game,
            # A deal's seed is a hash of the names at its table.
            seed=log.result.seed if self.overview.named else None,
            data=packed(data),
        )

    def _widest_cell(self) -> int:
        """Of the cross-table, in characters."""
        bots = self.overview.bots
        if self.overview.by_score or self.overview.solo:
            scores = [score for bot in bots for own in bot.scores.values() for score in own] or [0]
            return max(len(format(end(scores), self._score_format)) for end in (min, max))
        records = {tuple(counts) for bot in bots for counts in bot.records.values()}
        return max((len("–".join(map(str, counts))) for counts in records), default=0)

    def _render(self, template: str, root: str, **values: object) -> str:
        shared = {"contest": self.overview, "replays": self.replays, "time": self._time}
        shared["score"] = f"{{:{self._score_format}}}".format
        return render(template, root, page=template, live=self._live, **shared, **values)
