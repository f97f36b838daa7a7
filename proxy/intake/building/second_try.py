"""A second recipe for a build that may work on its author's machine, and yet fail here.

Packing loses empty folders. macOS and Windows ignore letter case. And `make -B` runs rules that a
plain `make` would skip: for a folder that is there, or a generated file that was handed in. A
Makefile's first target may only print help.
"""

import posixpath
import re
from collections.abc import Iterable, Iterator

from referee.proxy.intake.building.entry_point import NATIVE_STARTS, Sources
from referee.proxy.intake.building.recipe import Recipe
from referee.proxy.intake.names import HEADER_SUFFIXES, folders_above, suffix_of
from referee.proxy.intake.unpacking.files import Files, folders_of

_MAKEFILE = re.compile(r"(?i)(^|/)(gnu)?makefile$")
_TARGET = re.compile(r"(?m)^(\w[\w.-]{0,50})[ \t]*:(?![:=])")
_DEFAULT_GOAL = re.compile(r"(?m)^\.DEFAULT_GOAL[ \t]*:?=[ \t]*(\w+)")
_CHORE = re.compile(
    r"help|usage|info|list|default|\w*clean|tests?|check|lint|format|docs?|run"
    r"|zip|tar|dist|submit|handin|(un)?install"
)
_NEEDED = re.compile(r"(?m)^(?:default|run)[ \t]*:[ \t]*([\w.-]{1,51})")
_USUAL_TARGETS = ("all", "build", "release")
_SETTING = re.compile(r"""(?m)^(\w+) *[:?]?= *["']?([\w./$(){}-]{1,100})["']?[ \t]*(?:#.*)?$""")
_VARIABLE = re.compile(r"\$[({]?(\w+)[)}]?")
_FOLDER = re.compile(r"(?<![^\s=:,>])(?:\.{1,2}/){0,3}(?:\w[\w-]{0,40}/){1,4}")
_INCLUDED = re.compile(r'#[ \t]*include[ \t]*"(?:[^"\n]{0,200}/)?([^"/\n]{1,100})"')
_COMPILED_SUFFIXES = (".o", ".obj", ".a", ".d")
_LONGEST_SCRIPT = 65536
_MOST_ADDED = 50


def with_second_tries(recipes: Iterable[Recipe], sources: Sources) -> Iterator[Recipe]:
    for recipe in recipes:
        yield recipe
        if not recipe.build_is_a_guess and (second := _second(recipe, sources)) != recipe:
            yield second
        if target := _building_target(recipe, sources):
            yield _second(recipe, sources)._replace(
                build=(("make", "-B", target),),
                notes=(*recipe.notes, f"`make` gave no program, so `make {target}` was used"),
            )


def _second(recipe: Recipe, sources: Sources) -> Recipe:
    if recipe.build == (("make", "-B"),):  # Old products must not stand in for the source.
        files = {path: data for path, data in recipe.files.items() if not _is_compiled(path, data)}
        recipe = recipe._replace(files=files, build=(("make",),))
    added = [*_lost_folders(recipe, sources).items(), *_headers_as_included(sources).items()]
    return recipe._replace(files=dict(added[:_MOST_ADDED]) | recipe.files)


def _building_target(recipe: Recipe, sources: Sources) -> str | None:
    """Only where plain `make` does a chore, or another program could hide a compile error."""
    makefile = posixpath.join(recipe.build_in, recipe.project)
    if recipe.run or recipe.build != (("make", "-B"),) or makefile not in sources.files:
        return None
    text = _expanded(sources.text(makefile))
    targets = [*_DEFAULT_GOAL.findall(text), *_TARGET.findall(text)]
    building = [name for name in targets if not (_CHORE.fullmatch(name) or name.endswith(".o"))]
    if not building or not _CHORE.fullmatch(targets[0]):
        return None
    likely = (*_USUAL_TARGETS, *_NEEDED.findall(text))
    return next((name for name in likely if name in building), building[0])


def _is_compiled(path: str, data: bytes) -> bool:
    return data.startswith(NATIVE_STARTS) or suffix_of(path) in _COMPILED_SUFFIXES


def _lost_folders(recipe: Recipe, sources: Sources) -> Files:
    """An empty file in each absent folder that the build's own scripts name."""
    words = [word for step in recipe.build for word in step]
    scripts = [(recipe.build_in, text) for text in sources.scripts_in(words[:1])]
    if "make" in words:
        makefiles = filter(_MAKEFILE.search, sources.files)
        scripts += [(posixpath.dirname(path), sources.text(path)) for path in makefiles]
    named = {
        posixpath.normpath(posixpath.join(inside, folder))
        for inside, text in scripts
        for folder in _FOLDER.findall(_expanded(text))
    }
    paths = (f"{folder}/.keep" for folder in sorted(named - folders_of(recipe.files)))
    taken = {*recipe.files, ".."}
    return {path: b"" for path in paths if taken.isdisjoint(folders_above(path))}


def _expanded(script: str) -> str:
    """Without comments, and with its plain variables filled in."""
    values = dict(_SETTING.findall(script[:_LONGEST_SCRIPT]))
    for _ in range(2):
        script = _VARIABLE.sub(lambda name: values.get(name[1], name[0]), script[:_LONGEST_SCRIPT])
    return re.sub("#.*", "", script)


def _headers_as_included(sources: Sources) -> Files:
    """For `#include "Board.h"`, a header of that name which includes `board.h`."""
    headers = [path for path in sources.files if suffix_of(path) in HEADER_SUFFIXES]
    code = [*headers, *sources.code()] if headers else []
    included = {name for path in code for name in _INCLUDED.findall(sources.text(path))}
    by_name = {posixpath.basename(path).lower(): posixpath.split(path) for path in headers}
    return {
        posixpath.join(found[0], name): f'#include "{found[1]}"\n'.encode()
        for name in sorted(included - set(map(posixpath.basename, headers)))
        if (found := by_name.get(name.lower()))
    }
