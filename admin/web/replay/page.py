"""A log as the data of a replay page."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

from referee.admin.match.conversation import Conversation
from referee.admin.match.events import Exchanged
from referee.admin.match.log import Log
from referee.admin.match.replay import Diverged, replay
from referee.admin.web.replay.frames import Json, Replay, ending
from referee.admin.web.replay.free_text import (
    WITHHELD,
    HoldsFreeText,
    Vocabulary,
    case_without_free_text,
)
from referee.admin.web.replay.privacy import Censor, Privacy
from referee.admin.web.replay.sounds import Sound, find_sounds
from referee.engine.files.errors import InputError, RefereeError, excerpt, printable
from referee.engine.files.writing import file_stem
from referee.proxy.protocol.dialects.base import Dialect
from referee.proxy.protocol.exchange import REGISTER
from referee.proxy.protocol.outbound import Outbound
from referee.proxy.shell import shell_line

_LINE_SHOWN = 4000
_LINES_SHOWN = 40
_DEAL_SEED = re.compile(r'<[^<>]* seed="')


def replay_data(
    log: Log,
    privacy: Privacy,
    sounds_in: Path | None = None,
    sound_url: Callable[[Sound], str] = Sound.data_url,
) -> Json:
    match = replay(log)
    shown = Replay(match)
    vocabulary = Vocabulary(match) if privacy.hides_free_text else None
    try:
        again = match.run([shown.observe, *([vocabulary.observe] if vocabulary else [])])
    except RefereeError as error:
        if isinstance(error.__cause__, Diverged):
            raise InputError(f"this log does not replay: {error.__cause__}") from None
        raise
    if vocabulary and vocabulary.has_free_moves:
        raise HoldsFreeText
    ours = _our_phrases(log) if privacy.pseudonyms and privacy.stderr and shown.fouls else ()
    censors = [_censor(log, privacy, seat, ours) for seat in range(len(log.result.players))]
    for index, answer in shown.fouls.items():
        if answer.seat in privacy.opponents:
            continue
        case = again.cases[answer.seat]
        if vocabulary:
            evidence = _without_free_text(answer.conversation, case, vocabulary, privacy)
        else:
            evidence = _evidence(answer.conversation, case, censors[answer.seat], match.dialect)
        if privacy.pseudonyms and _DEAL_SEED.search(case):  # It is a hash of the names.
            evidence["case"] = None
        shown.frames[index]["foul"] |= evidence | _download(log, answer, privacy)
    data = shown.heading()
    for seat, player in enumerate(data["players"]):
        player["name"] = printable(privacy.name(player["name"]))
        if privacy.stderr and seat not in privacy.opponents and (stderr := log.stderr.get(seat)):
            player["stderr"] = censors[seat].text(stderr)
            pieces = [(turn, censors[seat].text(text)) for turn, text in log.output_by_turn(seat)]
            shown.add_output(seat, pieces)
        player["debugged"] = seat in log.debugged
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


def _evidence(talk: Conversation, case: str, censor: Censor, dialect: Dialect) -> Json:
    foul = talk.foul
    assert foul

    def shown(line: Outbound | bytes) -> str:
        return _cut(
            censor.text(line.decode(errors="replace")) if isinstance(line, bytes) else line.xml()
        )

    lines = [*talk.lines, *([foul.evidence] if talk.cut_off and foul.evidence else [])]
    return {
        "message": censor.message(foul.rule, foul.message),
        "evidence": shown(foul.evidence),
        "exchange": [(isinstance(line, bytes), shown(line)) for line in lines[-_LINES_SHOWN:]],
        "case": censor.case(case, dialect.setup_tags),
    }


def _without_free_text(
    talk: Conversation, case: str, vocabulary: Vocabulary, privacy: Privacy
) -> Json:
    """Our sentence quotes the offending message, so it is shown only with that."""
    assert talk.foul
    said = vocabulary.said(talk)
    in_turn = iter(said)
    lines = [
        (True, _cut(next(in_turn) or WITHHELD))
        if isinstance(line, bytes)
        else (False, _cut(line.xml()))
        for line in talk.lines
    ]
    is_whole = not talk.cut_off and None not in said
    return {
        "message": privacy.message(talk.foul.message) if is_whole else "",
        "evidence": lines[-1][1] if is_whole else "",
        "withheld": not is_whole and bool(talk.foul.evidence),
        "exchange": lines[-_LINES_SHOWN:],
        "case": case_without_free_text(case, talk, said),
    }


def _cut(text: str) -> str:
    return excerpt(text, _LINE_SHOWN, keep="\n\t")


def _download(log: Log, answer: Exchanged, privacy: Privacy) -> Json:
    assert answer.conversation.foul
    name = privacy.name(log.result.players[answer.seat].name)
    file = f"{file_stem(name)}-{answer.conversation.foul.rule}.xml"
    plugin = log.settings.game.plugin
    game = ["--game", Path(plugin).name] if plugin else []  # Its folder is not for publishing.
    return {"file": file, "command": shell_line("referee", "test", file, *game, "--player", "BOT")}
