"""One log as one page, which needs no other file."""

from pathlib import Path

from referee.admin.match.log import Log
from referee.admin.match.log_xml import load_log
from referee.admin.match.replay import check_replays
from referee.admin.web.rendering import packed, render
from referee.admin.web.replay.page import replay_data
from referee.admin.web.replay.privacy import Privacy, make_pseudonyms
from referee.admin.web.replay.sounds import scenario_folder
from referee.admin.web.report.pages import PageOptions
from referee.admin.web.report.site import check_ours
from referee.engine.files.writing import check_writable, write_file
from referee.engine.seeds import fresh_seed


def write_replay(path: Path, options: PageOptions) -> Path:
    log = load_log(path, options.plugin)
    page = path.with_suffix(".html")
    check_ours(page)
    check_writable(page)
    write_file(page, replay_page(log, options, path))
    return page


def replay_page(log: Log, options: PageOptions, path: Path = Path()) -> str:
    """`path` is where the log lies, and perhaps its scenario's sounds."""
    check_replays(log, str(path))
    names = [player.name for player in log.result.players]
    pseudonyms = make_pseudonyms(names, fresh_seed()) if options.pseudonyms else {}
    sounds_in = scenario_folder(log.settings.triggers, options.triggers, path.parent)
    data = replay_data(log, Privacy(pseudonyms, options.stderr), sounds_in)
    return render(
        "replay.html",
        None,
        players=data["players"],
        game=log.result.game,
        time=log.settings.time,
        seed=None if options.pseudonyms else log.result.seed,
        data=packed(data),
    )
