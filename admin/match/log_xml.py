"""The file format of a match log."""

import base64
import math
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, cast, get_args

from lxml import etree

from referee.admin.match.log import Answer, Log
from referee.admin.match.log_digest import ANSWERS, canonical, digest_of, draft_digest
from referee.admin.match.result import CalledFoul, PlayerResult, Result, ScenarioEvent
from referee.admin.match.settings import MatchSettings
from referee.engine.files.errors import InputError, excerpt, printable
from referee.engine.files.text import Source, decode_source, read_bytes
from referee.engine.files.units import TimeControl
from referee.engine.files.xml_file import parse_xml
from referee.engine.foul import Foul, Kind
from referee.engine.game import BUILT_IN, GameSpec
from referee.engine.registry import plugin_for
from referee.proxy.bot import Limits, Tier
from referee.proxy.clock.fair import Timing
from referee.proxy.protocol.framing import SHORT
from referee.proxy.protocol.message import element, escape

if TYPE_CHECKING:
    from referee.engine.files.xml_file import Element

VERSION = 1
MAX_BYTES = 128 * 1024 * 1024

_PLAIN_BYTES = re.compile(rb"[\t\n\x20-\x7e]*")
_NOT_PLAIN_TEXT = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|]]>")
_NO_DIGEST = "0" * 64
_THINKING = 0.02  # Seconds in a mean turn.


def write_log(log: Log) -> bytes:
    with_delays = log.result.starved or _has_thinker(log)
    head, tail = "\n".join([*_head(log), ""]), "\n".join(_tail(log, with_delays))
    answers = [_answer(answer, with_delays) for answer in log.answers]
    digest = draft_digest(head + ANSWERS + tail, [counted for _, counted in answers])
    head = head.replace(f'digest="{_NO_DIGEST}"', f'digest="{digest}"', 1)
    return "".join([head, *[line for line, _ in answers], tail]).encode()


def load_log(path: Path, plugin: str | None = None) -> Log:
    return read_log(read_bytes(path, MAX_BYTES), str(path), plugin)


def read_log(data: bytes, name: str, plugin: str | None = None) -> Log:
    """`plugin` is the path of a game in Python that the operator has named."""
    source = decode_source(name, data)
    root = parse_xml(source, huge=True)
    if root.tag != "MATCH":
        raise source.error(f"this is not a match log: its root is <{excerpt(str(root.tag))}>", 1)
    if (version := root.get("version", "")) != str(VERSION):
        cause = "it needs a newer referee" if version.isdigit() else "it is damaged"
        raise source.error(f"this log has version '{excerpt(version)}'; {cause}", root.sourceline)
    reader = _Reader(root)
    try:
        return reader.log(plugin)
    except (KeyError, ValueError, InputError, etree.C14NError) as error:
        problem = f"{error} is missing" if isinstance(error, KeyError) else str(error)
        problem = re.sub(r"^(invalid literal|could not convert).*?: ", "not a number: ", problem)
        raise source.error(f"the log is damaged: {excerpt(problem)}", reader.line) from None


def _bytes(tag: str, data: bytes, **attributes: object) -> str:
    if _PLAIN_BYTES.fullmatch(data) and b"]]>" not in data:
        return element(tag, f"<![CDATA[{data.decode()}]]>" if data else "", **attributes)
    return element(tag, base64.b64encode(data).decode(), **attributes, encoding="base64")


def _text(tag: str, text: str, **attributes: object) -> str:
    if _NOT_PLAIN_TEXT.search(text):
        return _bytes(tag, text.encode(errors="replace"), **attributes)
    return element(tag, f"<![CDATA[{text}]]>", **attributes)


def _head(log: Log) -> Iterator[str]:
    settings, result = log.settings, log.result
    game = escape(settings.game.name)
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    head = f'version="{VERSION}" digest="{_NO_DIGEST}" game="{game}" seed="{result.seed}"'
    revision = f' revision="{log.revision}"' if log.revision > 1 else ""
    debugged = f' debugged="{" ".join(map(str, log.debugged))}"' if log.debugged else ""
    yield f"<MATCH {head}{revision}{debugged}>"
    yield element(
        "LIMITS",
        time=settings.time,
        startup=settings.startup,
        sandbox=settings.sandbox,
        **settings.limits._asdict(),
    )
    for name, value in settings.game.options:
        yield element("OPTION", name=name, value=value)
    for tag, source in (("RULES", settings.game.rules), ("TRIGGERS", settings.triggers)):
        if source:
            yield _text(tag, source.text, name=PurePath(source.name).name)
    if settings.position is not None:
        yield element("POSITION", text=settings.position)


def _tail(log: Log, with_delays: bool) -> Iterator[str]:
    result = log.result
    host = f' host-share="{log.host_share():.2f}"' if with_delays else ""
    host += ' starved="true"' if result.starved else ""
    yield f'<RESULT turns="{result.turns}" reason="{escape(result.reason)}"{host}>'
    for player in result.players:
        fields = player._asdict()
        foul = element("FOUL", **player.foul._asdict()) if player.foul else ""
        resigned = "true" if player.resigned else None
        yield element("PLAYER", foul, **fields | {"foul": None, "resigned": resigned})
    for event in result.events:
        yield element("EVENT", **event._asdict())
    yield "</RESULT>"
    for seat, case in sorted(log.cases.items()):
        yield _text("CASE", case, seat=seat)
    for seat, text in sorted(log.stderr.items()):
        if text:
            yield _stderr(text, log.output_by_turn(seat), seat)
    yield "</MATCH>\n"


def _stderr(text: str, pieces: Sequence[tuple[int, str]], seat: int) -> str:
    plain = partial(printable, keep="\n\t")
    turns = " ".join(f"{turn}:{len(plain(piece))}" for turn, piece in pieces)
    return _text("STDERR", plain(text), seat=seat, turns=turns or None)


def _said(data: bytes) -> tuple[str, str]:
    """As it is written, and as it counts in the digest."""
    written = _bytes("SAID", data)
    if not written.endswith("]]></SAID>"):
        return written, f"{canonical(written)}\n"
    text = data.decode().replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return written, f"<SAID>{text}</SAID>\n"


_said_short = lru_cache(maxsize=4096)(_said)  # Bots say the same things again and again.


def _has_thinker(log: Log) -> bool:
    """Between bots that answer at once the host's delays mean nothing, and are left out."""
    by_seat = map(log.turn_times, range(len(log.result.players)))
    return any(sum([turn.wall for turn in turns]) > _THINKING * len(turns) for turns in by_seat)


def _answer(answer: Answer, with_delay: bool) -> tuple[str, str]:
    """Its line as it is written, and as it counts in the digest."""
    seat, moment, turn, said, cut_off, (wall, charged, delay) = answer
    content, counted = "", "\n" if said or cut_off else ""
    for data in said:
        written, plain = _said_short(data) if len(data) <= SHORT else _said(data)
        content += written
        counted += plain
    if cut_off:
        called = {"kind": cut_off.kind, "rule": cut_off.rule, "msg": cut_off.message}
        fault = _bytes("FAULT", cut_off.evidence, **called)
        content += fault
        counted += f"{canonical(fault)}\n"
    on_wall = f"{wall:.6f}"
    on_clock = on_wall if charged == wall else f"{charged:.6f}"  # Formatting is slow.
    times = f'wall="{on_wall}" charged="{on_clock}"'
    if with_delay and delay:
        times += f' delay="{delay:.6f}"'
    return (
        f'<ANSWER seat="{seat}" at="{moment}" turn="{turn}" {times}>{content}</ANSWER>\n',
        f'<ANSWER at="{moment}" seat="{seat}" turn="{turn}">{counted}</ANSWER>\n',
    )


def _content(node: "Element") -> bytes:
    text = node.text or ""
    return base64.b64decode(text) if node.get("encoding") == "base64" else text.encode()


def _stderr_turns(node: "Element") -> list[tuple[int, int]]:
    pairs = (word.partition(":") for word in node.get("turns", "").split())
    return [(int(turn), int(length)) for turn, _, length in pairs]


def _number(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"'{text}' is not a number")
    return int(text) if text.lstrip("-").isdigit() else number


class _Reader:
    """Keeps the line that it is at, for errors."""

    def __init__(self, root: "Element") -> None:
        self._root = root
        self.line = root.sourceline

    def log(self, plugin: str | None) -> Log:
        cases, stderr = (
            {int(node.attrib["seat"]): _content(node).decode() for node in self._all(tag)}
            for tag in ("CASE", "STDERR")
        )
        answers = [self._answer(node) for node in self._all("ANSWER")]
        turns = {int(node.attrib["seat"]): _stderr_turns(node) for node in self._all("STDERR")}
        debugged = tuple(map(int, self._root.get("debugged", "").split()))
        settings, result, digest = self._settings(plugin), self._result(), self._root.get("digest")
        intact, revision = digest_of(self._root) == digest, int(self._root.get("revision", "1"))
        return Log(settings, result, answers, cases, stderr, intact, revision, turns, debugged)

    def _all(self, path: str) -> Iterator["Element"]:
        for node in self._root.iterfind(path):
            self.line = node.sourceline
            yield node

    def _one(self, tag: str) -> "Element":
        for node in self._all(tag):
            return node
        raise KeyError(tag)

    def _settings(self, plugin: str | None) -> MatchSettings:
        rules, triggers = (
            next((Source(n.attrib["name"], _content(n).decode()) for n in self._all(tag)), None)
            for tag in ("RULES", "TRIGGERS")
        )
        options = tuple((node.attrib["name"], node.attrib["value"]) for node in self._all("OPTION"))
        position = next((node.attrib["text"] for node in self._all("POSITION")), None)
        name = self._root.attrib["game"]
        limits = self._one("LIMITS").attrib
        if limits["sandbox"] not in get_args(Tier):
            raise ValueError(f"unknown sandbox '{limits['sandbox']}'")
        return MatchSettings(
            GameSpec(name, options, rules, plugin_for(name, plugin)),
            TimeControl.parse(limits["time"]),
            _number(limits["startup"]),
            Limits(*(int(limits[field]) for field in Limits._fields)),
            position,
            triggers,
            cast(Tier, limits["sandbox"]),
        )

    def _answer(self, node: "Element") -> Answer:
        said, cut_off, given = [], None, node.attrib
        for child in node:
            if child.tag == "SAID":
                said.append(_content(child))
            else:
                kind, rule, message = (child.attrib[key] for key in ("kind", "rule", "msg"))
                cut_off = Foul(Kind(kind), rule, message, _content(child))
        timing = Timing(*map(_number, (given["wall"], given["charged"], given.get("delay", "0"))))
        return Answer(int(given["seat"]), given["at"], int(given["turn"]), said, cut_off, timing)

    def _result(self) -> Result:
        players = [self._player(node) for node in self._all("RESULT/PLAYER")]
        events = [
            ScenarioEvent(int(given["cycle"]), int(given["seat"]), given["kind"], given["text"])
            for given in (node.attrib for node in self._all("RESULT/EVENT"))
        ]
        match, result = self._root.attrib, self._one("RESULT").attrib
        turns, starved = int(result["turns"]), result.get("starved") == "true"
        return Result(
            match["game"].removeprefix(BUILT_IN),
            int(match["seed"]),
            turns,
            players,
            result["reason"],
            events,
            starved,
        )

    def _player(self, node: "Element") -> PlayerResult:
        foul, given = None, node.attrib
        for called in (child.attrib for child in node):
            kind, rule, turn, message, evidence = (called[key] for key in CalledFoul._fields)
            foul = CalledFoul(kind, rule, int(turn), message, evidence)
        rank, score = int(given["rank"]), _number(given["score"])
        side, resigned = int(given["side"]), given.get("resigned") == "true"
        return PlayerResult(given["name"], rank, score, given["outcome"], foul, side, resigned)
