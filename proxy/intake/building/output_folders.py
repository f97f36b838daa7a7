"""The folders that a build writes into, such as `obj/`, where packing or `make -B` upsets them."""

import posixpath
import re
from collections.abc import Iterable, Iterator

from referee.proxy.intake.building.entry_point import Sources
from referee.proxy.intake.building.recipe import Recipe
from referee.proxy.intake.names import folders_above

_SETTING = re.compile(r"""(?m)^(\w+) *[:?]?= *["']?([\w./$(){}-]{1,100})["']?[ \t]*(?:#.*)?$""")
_VARIABLE = re.compile(r"\$[({]?(\w+)[)}]?")
_FOLDER = re.compile(r"(?<![^\s=:,>])(?:\./)?((?:\w[\w-]{0,40}/){1,4})")
_PLAIN_MKDIR = re.compile(r"\bmkdir +(?!-)")
_MAKE = ("make", "-B")
_MOST = 30


def with_output_folders(recipes: Iterable[Recipe], sources: Sources) -> Iterator[Recipe]:
    """After each recipe, the same with the folders that its script names, if that could help.

    A submission keeps no empty folder. And `make -B` runs the rule for a folder that is there.
    """
    for recipe in recipes:
        yield recipe
        text = "" if recipe.build_is_a_guess else _script(recipe, sources)
        named = sorted({folder.rstrip("/") for folder in _FOLDER.findall(text)})[:_MOST]
        paths = (posixpath.join(recipe.build_in, folder, ".keep") for folder in named)
        absent = {
            path: b""
            for path in paths
            if posixpath.dirname(path) not in sources.folders
            and recipe.files.keys().isdisjoint(folders_above(path))
        }
        build = recipe.build
        if build == (_MAKE,) and _PLAIN_MKDIR.search(text):
            build = ((*_MAKE, *(f"--old-file={name}{end}" for name in named for end in ("", "/"))),)
        if absent or build != recipe.build:
            yield recipe._replace(files=recipe.files | absent, build=build)


def _script(recipe: Recipe, sources: Sources) -> str:
    """The build's own commands, with their plain variables filled in."""
    words = [word for step in recipe.build for word in step]
    texts = sources.scripts_in(words[:1])
    if "make" in words:
        wanted = {posixpath.join(recipe.build_in, n).lower() for n in ("Makefile", "GNUmakefile")}
        texts += [sources.text(path) for path in sources.files if path.lower() in wanted]
    text = "\n".join(texts)[:65536]
    values = dict(_SETTING.findall(text))
    for _ in range(2):
        text = _VARIABLE.sub(lambda name: values.get(name[1], name[0]), text)[:65536]
    return re.sub("#.*", "", text)
