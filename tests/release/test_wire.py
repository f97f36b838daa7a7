"""All that release 1 sent to each seat of a match, byte for byte."""

import re
from contextlib import ExitStack

import pytest

from tests.release.support import RELEASE, assert_as_released, serving

MATCHES = sorted(path.name for path in (RELEASE / "wire").iterdir())
TAG = re.compile(rb'<([\w-]+)((?: [\w-]+="[^"]*")*)')
ATTRIBUTE = re.compile(rb' ([\w-]+)="[^"]*"')
EVENT = re.compile(rb'<EVENT type="(.*?)"')
RELEASED_EVENTS = {b"seat", b"scenario", b"message", b"sound", b"move", b"play", b"battle", b"out"}


def play(match, folder):
    """Each seat says all that it has to say at once. Returns what each heard, and the result."""
    arguments = (match / "arguments.txt").read_text().splitlines()
    with serving(*arguments, cwd=folder) as server, ExitStack() as stack:
        seats = []
        for said in sorted(match.glob("*-said.xml")):
            wire = stack.enter_context(server.connect())
            wire.write(said.read_bytes())
            seats.append((wire, wire.readline()))  # It has its seat before the next one calls.
        return [first + wire.read() for wire, first in seats], server.result()


def without_additions(new, old):
    """A later release may add types of event, which release 1 told bots to ignore.

    It may add attributes only to TEND: a bot that holds us to the released grammar has finished.
    """
    known = {}
    for tag, attributes in TAG.findall(old):
        known.setdefault(tag, set()).update(ATTRIBUTE.findall(attributes))

    def trimmed(tag):
        kept = (a[0] for a in ATTRIBUTE.finditer(tag[2]) if a[1] in known.get(tag[1], ()))
        return b"<" + tag[1] + b"".join(kept)

    def is_new_event(line):
        return (
            b"EVENT" in known and (event := EVENT.match(line)) and event[1] not in RELEASED_EVENTS
        )

    lines = (line for line in new.split(b"\n") if not is_new_event(line))
    return [TAG.sub(trimmed, line) if line.startswith(b"<TEND") else line for line in lines]


@pytest.mark.parametrize("name", MATCHES)
def test_each_seat_is_sent_the_same_bytes(folder, name):
    match = RELEASE / "wire" / name
    heard, result = play(match, folder)
    for new, path in zip(heard, sorted(match.glob("*-heard.xml")), strict=True):
        old = path.read_bytes()
        assert without_additions(new, old) == old.split(b"\n"), path.name
    assert_as_released(f"serve-{name}", result)
