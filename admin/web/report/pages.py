"""A contest's pages, the same on disk and from `watch`."""

from collections.abc import Callable, Container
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
from referee.admin.web.report.overview import BotRecord, Overview
from referee.engine.files.errors import InputError
from referee.engine.files.units import TimeControl

TOP_PAGES = ("index.html", "table.html", "fouls.html")

_MATCHES_LISTED = 1000
_CROSS_TABLE_SIZE = 200


class PageOptions(NamedTuple):
    """What the user asked of the pages."""

    pseudonyms: bool = False
    stderr: bool = False
    plugin: str | None = None  # The path of a game in Python.
    triggers: Path | None = None  # The trigger file, beside which its sounds lie.


class Pages:
    def __init__(self, folder: Path, options: PageOptions, live: bool = False) -> None:
        self._folder, self._options, self._live = folder, options, live
        self.overview = Overview(folder, pseudonyms=options.pseudonyms, stderr=options.stderr)
        self.lacks_game = bool(self.overview.settings.get("code")) and not options.plugin
        # The matches that have a replay to link to.
        self.replays: Container[int] = () if self.lacks_game else self.overview.rows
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
            scales = {"axis": self._axis, "shades": self._shades}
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
        log = stored_log(results, number, self._options.plugin)
        if (row := self.overview.rows.get(number)) is None:
            raise InputError(f"match {number} no longer counts: a bot was resubmitted or withdrawn")
        near = self._folder, self._folder.parent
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

    def _render(self, template: str, root: str, **values: object) -> str:
        shared = {"contest": self.overview, "replays": self.replays, "time": self._time}
        shared["score"] = f"{{:{self._score_format}}}".format
        return render(template, root, page=template, live=self._live, **shared, **values)
