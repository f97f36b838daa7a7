"""The published grammar, checked against real messages and cases."""

import re

import pytest
from lxml import etree

from referee.engine.files.text import Source
from tests.players import CONNECT_FOUR, local_match
from tests.support import ROOT, reference

BOT, ADMIN, CASES = (
    etree.RelaxNG(file=str(ROOT / "docs/schema" / f"{name}.rng"))
    for name in ("bot-messages", "admin-messages", "cases")
)
SCENARIO = Source("s.scm", '(add-trigger (lambda () #t) (lambda () (add-message "<hi>")))')


def check_transcript(lines):
    for direction, text in lines:
        (BOT if direction == ">" else ADMIN).assertValid(etree.fromstring(text))
    assert len(lines) > 20


@pytest.mark.parametrize(
    ("game", "seats", "options"),
    [
        ("squadron", 3, {"battles": 3}),
        ("squadron", 2, {"exchange": True, "battles": 1}),
        ("hexwar", 2, {"turn-limit": 10}),
        ("chess/wild", 2, {"max-plies": 40}),
        (CONNECT_FOUR, 2, {}),
    ],
)
def test_live_messages_and_their_cases_fit(game, seats, options):
    bots = [{"events": True, "greedy": True}] * (seats - 1) + [{"lapses": {9: b"<PASS/>"}}]
    match, channels = local_match(game, bots, 3, options, triggers=SCENARIO, time="60s+1s")
    log = match.run()
    said = [(">", text) for entry in log.answers for text in entry.said if text != b"<PASS/>"]
    check_transcript(said + [("<", line) for channel in channels for line in channel.heard])
    for case in log.cases.values():
        CASES.assertValid(etree.fromstring(case))


def test_the_documented_exchanges_fit():
    check_transcript(re.findall(r"(?m)^([<>]) (<.*)", (ROOT / "docs/protocol.md").read_text()))


def test_our_cases_fit():
    files = list((ROOT / "test-cases").rglob("*.xml"))
    assert len(files) > 100
    assert [file for file in files if not CASES.validate(etree.parse(file))] == []


def test_the_courses_files_fit():
    data = reference("squadron")
    transcript = (data / "course-bot-transcript.txt").read_text()
    check_transcript(re.findall(r"(?m)^\d([<>]) (.*)", transcript))
    misfits = [f.parent.name for f in data.glob("*/*.xml") if not CASES.validate(etree.parse(f))]
    assert misfits == ["malformed"]


@pytest.mark.parametrize("text", ["<PASS/>", "<RET><FALSE/><LIST/></RET>", "<MOVE/>", "<OKAY/>"])
def test_what_the_referee_refuses_does_not_fit(text):
    assert not BOT.validate(etree.fromstring(text))
