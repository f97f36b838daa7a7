"""What keeps Referee right on the oldest Python that it accepts."""

import re

from tests.support import ROOT

POSSESSIVE_GROUP = re.compile(r"(?<!\\)\)(?:[*+?]|\{[0-9,]+\})\+")


def test_no_pattern_repeats_a_group_possessively():
    """Before 3.11.5 such a group keeps what its last, failed try read. Write `(?>(?:…)*)`."""
    sources = [
        path
        for folder in ("referee", "admin", "proxy", "engine")
        for path in (ROOT / folder).rglob("*.py")
    ]
    assert len(sources) > 100
    assert [path for path in sources if POSSESSIVE_GROUP.search(path.read_text())] == []
