"""What pages leave out: stderr unless it is asked for, tokens, and names under pseudonyms."""

import base64
import html
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count

from lxml import etree

from referee.engine.files.errors import printable
from referee.engine.files.xml_file import PARSER
from referee.engine.seeds import derive
from referee.proxy.protocol.rules import DID_NOT_START

_COLOURS = (
    "amber ashen azure beige bronze cedar cobalt copper coral cream crimson ebony golden hazel "
    "indigo ivory jade lemon lilac maple navy ochre olive pearl plum ruby russet sable scarlet "
    "silver slate teal"
)
_ANIMALS = (
    "badger bison crane dingo egret falcon ferret finch gecko heron ibex jackal koala lemur lynx "
    "marten moose newt ocelot orca otter panda puffin quail raven robin seal stoat tapir tiger "
    "walrus wren"
)
# Forgiving, because the messages on show are those that broke a rule.
_REGISTER = re.compile(r"(<\s*REGISTER\b)[^<>]*?(/?>|(?=<)|$)", re.IGNORECASE)
_REGISTERED_NAME = re.compile(r"""\bname\s*=\s*(?:"([^"]*)|'([^']*)|([^\s/>]+))""", re.IGNORECASE)
_TOKEN = re.compile(r"""(\btoken\s*=\s*["']?)[^\s"'>]+""", re.IGNORECASE)
_NOT_STARTED = "The submission could not be unpacked, built or started."


def make_pseudonyms(names: Iterable[str], key: int) -> dict[str, str]:
    """The same key gives a name the same pseudonym each time."""
    colours, animals = _COLOURS.split(), _ANIMALS.split()
    owners: dict[str, str] = {}
    for name in sorted(set(names)):
        for attempt in count():
            rest, colour = divmod(derive(key, "pseudonym", name, attempt), len(colours))
            rest, animal = divmod(rest, len(animals))
            pseudonym = f"{colours[colour]}-{animals[animal]}-{10 + rest % 90}"
            if owners.setdefault(pseudonym, name) == name:
                break
    return {name: pseudonym for pseudonym, name in owners.items()}


@dataclass(frozen=True)
class Privacy:
    pseudonyms: Mapping[str, str] = field(default_factory=dict)
    stderr: bool = False
    hosted: bool = False  # Then the name in a stray REGISTER may be a token.
    authors: Mapping[str, Sequence[str]] = field(default_factory=dict)  # All that they go by.
    # For a reader who plays in the match: the seats that are not theirs. Of those bots' words,
    # only the moves that were played are shown.
    opponents: frozenset[int] = frozenset()

    @property
    def hides_free_text(self) -> bool:
        return bool(self.pseudonyms) and not self.stderr

    def name(self, name: str) -> str:
        return self.pseudonyms[name] if self.pseudonyms else name

    def failure(self, text: str) -> str:
        """Why a submission cannot run, which tends to name its files."""
        return _NOT_STARTED if self.pseudonyms else self.message(text)

    def message(self, text: str) -> str:
        return printable(text if self.stderr else text.partition("\n")[0], keep="\n\t")


class Censor:
    """Cleans one bot's own words, and our words that quote them.

    `registration` is what it sent in order to register. `ours` are phrases of the game, such as
    the names of cards, which stay whole even where they hold the bot's name.
    """

    def __init__(
        self, privacy: Privacy, name: str, registration: bytes = b"", ours: Iterable[str] = ()
    ) -> None:
        self._privacy, self._shown = privacy, privacy.name(name)
        self._hides_names = bool(privacy.pseudonyms or privacy.hosted)
        registered = _REGISTERED_NAME.findall(registration[:2000].decode(errors="replace"))
        written = [*map("".join, registered), *privacy.authors.get(name, ())]
        aliases = {name, *written, *map(html.unescape, written)} if privacy.pseudonyms else ()
        names = "|".join(filter(None, map(_pattern, sorted(aliases, key=len, reverse=True))))
        self._names = None
        if names:
            kept = "|".join(re.escape(each) for each in ours if re.search(names, each, re.I))
            self._names = re.compile(f"(?P<ours>{kept or '(?!)'})|(?i:{names})")

    def text(self, text: str) -> str:
        if self._names:
            text = self._names.sub(lambda found: found["ours"] or self._shown, text)
        if self._hides_names:
            text = _REGISTER.sub(lambda found: f'{found[1]} name="…"{found[2]}', text)
        return _TOKEN.sub(r"\1…", text)

    def message(self, rule: str, text: str) -> str:
        if rule == DID_NOT_START.name:
            return self._privacy.failure(text)
        return self.text(self._privacy.message(text))

    def case(self, xml: str, setup_tags: Sequence[str]) -> str:
        """A foul's test case. Its set-up is ours, and stays as it is."""
        root = etree.fromstring(xml.encode(), PARSER)
        root.set("msg", self.message(root.get("rule", ""), root.get("msg", "")))
        for node in root.iterdescendants():
            if node.tag in ("OPTION", "RULES", *setup_tags):
                continue
            if str(node.tag).upper() == "REGISTER":
                node.attrib.clear()
                node.set("name", "bot")
            if node.tag == "RAW" and node.get("encoding") == "base64":
                text = base64.b64decode(node.text or "").decode(errors="surrogateescape")
                clean = self.text(text).encode(errors="surrogateescape")
                node.text = base64.b64encode(clean).decode()
                continue
            node.text, node.tail = (text and self.text(text) for text in (node.text, node.tail))
            for key, value in node.items() if isinstance(node.tag, str) else ():
                node.set(key, self.text(value))
        return etree.tostring(root, encoding="unicode") + "\n"


def _pattern(name: str) -> str:
    """A name however it is punctuated. A short one must stand alone, or it would be everywhere."""
    words = re.findall(r"[^\W_]+", name)
    letters = "".join(words)
    if len(letters) < 2 or letters.lower() == "bot":
        return ""
    spelt = r"[\W_]{0,3}".join(words)
    return spelt if len(letters) > 3 else rf"(?:(?<![a-z])|(?<=\\[nrt])){spelt}(?![a-z])"
