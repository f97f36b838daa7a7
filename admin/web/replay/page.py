"""A log as the data of a replay page."""

from collections.abc import Callable, Iterable
from pathlib import Path

from referee.admin.match.events import Exchanged
from referee.admin.match.log import Log
from referee.admin.match.replay import Diverged, replay
from referee.admin.web.replay.frames import Json, Replay, ending
from referee.admin.web.replay.privacy import Censor, Privacy
from referee.admin.web.replay.sounds import Sound, find_sounds
from referee.engine.files.errors import InputError, RefereeError, printable
from referee.engine.files.writing import file_stem
from referee.proxy.protocol.dialects.base import Dialect
from referee.proxy.protocol.exchange import REGISTER
from referee.proxy.protocol.outbound import Outbound
from referee.proxy.shell import shell_line

_LINE_SHOWN = 4000
_LINES_SHOWN = 40


def replay_data(
    log: Log,
    privacy: Privacy,
    sounds_in: Path | None = None,
    sound_url: Callable[[Sound], str] = Sound.data_url,
) -> Json:
    match = replay(log)
    shown = Replay(match)
    try:
        again = match.run([shown.observe])
    except RefereeError as error:
        if isinstance(error.__cause__, Diverged):
            raise InputError(f"this log does not replay: {error.__cause__}") from None
        raise
    ours = _our_phrases(log) if privacy.pseudonyms and shown.fouls else ()
    censors = [_censor(log, privacy, seat, ours) for seat in range(len(log.result.players))]
    for index, answer in shown.fouls.items():
        evidence = _evidence(again, answer, censors[answer.seat], privacy, match.dialect)
        shown.frames[index]["foul"] |= evidence
    data = shown.heading()
    for seat, player in enumerate(data["players"]):
        player["name"] = printable(privacy.name(player["name"]))
        if privacy.stderr and (stderr := log.stderr.get(seat)):
            player["stderr"] = censors[seat].text(stderr)
    played = (event.text for event in again.result.events if event.kind == "sound")
    return data | {
        "things": shown.interner.things,
        "frames": shown.frames,
        "ending": ending(again),
        "sounds": {name: sound_url(s) for name, s in find_sounds(sounds_in, played).items()},
    }


def _our_phrases(log: Log) -> set[str]:
    match = replay(log)
    answers = (event for event in match.events() if isinstance(event, Exchanged))
    sent = (line for a in answers for line in a.conversation.lines if not isinstance(line, bytes))
    return {phrase for message in sent for phrase in match.dialect.phrases(message)}


def _censor(log: Log, privacy: Privacy, seat: int, ours: Iterable[str]) -> Censor:
    first = next((e for e in log.answers if (e.seat, e.moment) == (seat, REGISTER)), None)
    said = [*first.said, first.cut_off.evidence if first.cut_off else b""] if first else []
    return Censor(privacy, log.result.players[seat].name, b" ".join(said), ours)


def _evidence(
    log: Log, answer: Exchanged, censor: Censor, privacy: Privacy, dialect: Dialect
) -> Json:
    foul = answer.conversation.foul
    assert foul

    def shown(line: Outbound | bytes) -> str:
        text = censor.text(line.decode(errors="replace")) if isinstance(line, bytes) else line.xml()
        return printable(text[:_LINE_SHOWN], keep="\n\t") + "…" * (len(text) > _LINE_SHOWN)

    lines = list(answer.conversation.lines)
    if answer.conversation.cut_off and foul.evidence:
        lines.append(foul.evidence)
    name = privacy.name(log.result.players[answer.seat].name)
    file, plugin = f"{file_stem(name)}-{foul.rule}.xml", log.settings.game.plugin
    game = ["--game", Path(plugin).name] if plugin else []  # Its folder is not for publishing.
    return {
        "message": censor.message(foul.rule, foul.message),
        "evidence": shown(foul.evidence),
        "exchange": [(isinstance(line, bytes), shown(line)) for line in lines[-_LINES_SHOWN:]],
        "case": censor.case(log.cases[answer.seat], dialect.setup_tags),
        "file": file,
        "command": shell_line("referee", "test", file, *game, "--player", "BOT"),
    }
