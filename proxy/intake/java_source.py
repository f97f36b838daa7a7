"""The little of Java's syntax that decides what a file must be called and which class to run."""

import re
from typing import NamedTuple

COMMENT_OR_STRING = re.compile(
    r"""//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:[^"\\\n]|\\.){0,2000}"|'(?:[^'\\\n]|\\.)'""", re.DOTALL
)

_TOKEN = re.compile(
    r"[{}]|\bpublic\b|\bvoid\s+main\b|\bpackage\s+(?P<package>[\w.]{1,200})"
    r"|(?<![\w.])(?:class|record|enum|interface)\s+(?P<type>\w{1,60})"
)


class JavaFile(NamedTuple):
    package: str  # With a final dot, or empty.
    public_class: str | None
    main_class: str | None


def read_java(text: str) -> JavaFile:
    package, depth, is_public = "", 0, False
    current = public_class = main_class = None
    for token in _TOKEN.finditer(COMMENT_OR_STRING.sub(" ", text)):
        if token[0] in "{}":
            depth, is_public = depth + (1 if token[0] == "{" else -1), False
        elif token[0].startswith("void"):
            main_class = main_class or current
        elif depth > 0:
            continue
        elif token["package"]:
            package = f"{token['package']}."
        elif token["type"]:
            current = token["type"]
            public_class = current if is_public else public_class
        else:
            is_public = True
    return JavaFile(package, public_class, main_class)
