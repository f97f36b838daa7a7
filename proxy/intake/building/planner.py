"""Decides how one program is built and run. It only reads the files, and runs nothing."""

import os
import posixpath
import re
import shlex

from referee.engine.files.errors import excerpt
from referee.proxy.intake.building import search_paths
from referee.proxy.intake.building.entry_point import NATIVE_STARTS, Sources
from referee.proxy.intake.building.manifest import Manifest
from referee.proxy.intake.building.projects import Project, project_folder, projects_of
from referee.proxy.intake.building.recipe import Recipe, Words
from referee.proxy.intake.building.templates import Templates, not_a_flag
from referee.proxy.intake.errors import Refusal, UnclearEntryPoint
from referee.proxy.intake.names import listing, stem_of, suffix_of, words_of
from referee.proxy.intake.toolchains.installed import Toolchains
from referee.proxy.intake.toolchains.languages import Language, built_in_languages
from referee.proxy.intake.unpacking.files import Files, find_path
from referee.proxy.players.function.terms import BOOT, Entry

_SHELL_SYNTAX = re.compile(r"[|&;<>$`*\n]|^(\w+=|cd |exec )")
_WINDOWS_LAUNCHER = re.compile(r"^py(\.exe)? +-3[.\d]*(?= )")
_COMPILERS = {
    *("javac", "cc", "gcc", "clang", "c++", "g++", "clang++", "rustc", "cargo", "make"),
    *("cmake", "kotlinc", "scalac", "ghc", "tsc"),
}
_IN_A_COPY = 'cp -R . "$TMPDIR/bot" && cd "$TMPDIR/bot" && exec "$@"'
_LEFT_BY_CMAKE = re.compile(r"(^|/)(CMakeCache\.txt$|CMakeFiles/)")
_FOR_CARGO_TESTS = re.compile(rb"(?m)^\[(?:[^\]\n]*\.)?dev-dependencies\b.*\n(?:(?!\[).*\n?)*")


class Planner:
    """Each method gives recipes for one program: if one fails to build, the next is tried.

    With `guess`, a project file counts only if it is the only way to build.
    """

    def __init__(
        self, sources: Sources, manifest: Manifest, toolchains: Toolchains, guess: bool = False
    ) -> None:
        self._sources, self._toolchains, self._guess = sources, toolchains, guess
        self._notes: list[str] = []
        self._build = tuple(map(self._words, manifest.build)) or script(sources.files, "build")

    def for_file(self, main: str, words: Words = ()) -> list[Recipe]:
        """`words` are the command that named it, if one did."""
        if language := self._sources.language(main):
            return self._from_source(language, main, words)
        return self._as_written((f"./{main}", *words[1:]))

    def for_function(self, main: str, name: str) -> list[Recipe]:
        """Built as a program would be, and started through the driver."""
        main = self._with_lower_case_suffix(main)
        language = self._sources.language(main)
        assert language
        module = search_paths.python_start(self._sources, main)[0]
        words = shlex.split(language.run)
        python = words[: words.index("{main}")] if "{main}" in words else ["python3"]
        return [
            recipe._replace(
                run=(
                    *python,
                    BOOT,
                    Entry(main, name, module, recipe.python_path, recipe.run_in).text(),
                ),
                run_in="",
                python_path=(),
            )
            for recipe in self._from_source(language, main, ())
        ]

    def for_command(self, line: str, is_the_bot: bool) -> list[Recipe]:
        words = self._words(line)
        main = self._source_meant_by(words[0], is_the_bot)
        return self.for_file(main, words) if main else self._as_written(words)

    def _source_meant_by(self, word: str, anything: bool) -> str | None:
        """The file behind `./tester`: itself, or else a `tester.py` or `tester.c`."""
        sources = self._sources
        path = find_path(sources.files, word)
        if path and sources.language(path):
            return path
        if not word.startswith("./") or self._build:
            return None
        if path and not sources.files[path].startswith(NATIVE_STARTS):
            return None
        if self._toolchains.tool_named(word):
            return None
        code = [p for p in sorted(sources.files) if sources.language(p) or p.endswith(".sh")]
        if alike := [p for p in code if stem_of(p).lower() == stem_of(word).lower()]:
            return min(alike, key=lambda p: (p.count("/"), not sources.can_start(p)))
        if not (anything and not path and any(each.compiled for each in sources.present())):
            return None
        mains = sources.entry_points()
        for main in mains:
            if (language := sources.language(main)) and self._projects(language, main):
                return main
        if len(likely := sources.likeliest(mains)) > 1:
            problem = f"cannot tell which file '{excerpt(word)}' is built from: {listing(likely)}"
            raise UnclearEntryPoint.because(problem)
        return likely[0]

    def _from_source(self, language: Language, main: str, words: Words) -> list[Recipe]:
        main = self._with_lower_case_suffix(main)
        sources, templates = self._sources, Templates(self._sources, language, main)
        run: Words | None = (*templates.run(), *words[1:])
        module, python_path = None, tuple[str, ...]()
        if suffix_of(main) == ".py":
            module, python_path = search_paths.python_start(sources, main)
        # Arguments and an instructor's own commands may hold paths from the top folder.
        may_move = os.name == "posix" and _is_ours(language) and not (module or words[1:])
        run_in = search_paths.working_folder(sources, language, main) if may_move else ""
        if module:
            run = ("python3", "-m", module, *words[1:])
        elif run and run_in and (word := not_a_flag(main)) in run:
            inside = not_a_flag(posixpath.relpath(main, run_in))
            run = tuple(inside if each == word else each for each in run)
        projects = [] if self._build else self._projects(language, main)
        if (self._build or projects) and language.run.startswith("{program}"):
            names_it = words and not sources.language(words[0])
            run = words if names_it and (self._build or projects[0].is_the_only_way) else None
        if self._build:
            recipes = [self._recipe(self._build, run, language)]
        elif projects:
            recipes = [each for p in projects for each in self._by_project(p, run, language)]
        else:
            usual = Recipe(sources.files, (), run, (language,), (language,), tuple(self._notes))
            recipes = [usual._replace(build=build) for build in templates.builds()]
            if _is_ours(language):
                recipes += self._other_builds(usual, language, main, templates.program)
            if not language.compiled:
                recipes = [*self._with_its_library(run, language), *recipes]
        recipes = [_with_resources(recipe, sources) for recipe in recipes]
        return [r._replace(wanted=words, run_in=run_in, python_path=python_path) for r in recipes]

    def _with_its_library(self, run: Words | None, language: Language) -> list[Recipe]:
        """A script may load a library that its Makefile builds, as through `ctypes`."""
        sources = self._sources
        recipes = [
            recipe._replace(needs=(language, native))
            for native in sources.present()
            for project in projects_of(sources.files, native, sources.code(native)[0])
            if b"-shared" in sources.files[project.path]
            for recipe in self._by_project(project, run, language)
        ][:1]
        return [*recipes, *(recipe._replace(build_is_a_guess=True) for recipe in recipes)]

    def _other_builds(
        self, usual: Recipe, language: Language, main: str, program: str
    ) -> list[Recipe]:
        """The compiler picks the files, so one that the bot does not use cannot spoil it."""
        if language.name == "java" and len(self._sources.code(language)) > 1:
            roots = os.pathsep.join(search_paths.java_source_roots(self._sources, main))
            flags = ("-encoding", "UTF-8", "-proc:none", "-d", ".", "-sourcepath", roots or ".")
            files = {p: data for p, data in usual.files.items() if stem_of(p) != "module-info"}
            return [usual._replace(files=files, build=(("javac", *flags, not_a_flag(main)),))]
        if (
            language.name == "go"
            and (top := project_folder(usual.files, language, main)) is not None
        ):
            output, package = (posixpath.relpath(p, top or ".") for p in (program, f"{main}/.."))
            build = ("go", "build", "-o", f"./{output}", f"./{package}")
            return [usual._replace(build=(build,), build_in=top, project="go.mod")]
        return []

    def _projects(self, language: Language, main: str) -> list[Project]:
        projects = projects_of(self._sources.files, language, main)
        return [] if self._guess and projects and not projects[0].is_the_only_way else projects

    def _by_project(self, project: Project, run: Words | None, language: Language) -> list[Recipe]:
        path, files = posixpath.join(project.folder, project.name), self._sources.files
        files = {path: files[project.path]} | files
        if project.name == "CMakeLists.txt":  # What it left names folders of another machine.
            files = {p: data for p, data in files.items() if not _LEFT_BY_CMAKE.search(p)}
        build = tuple(tuple(shlex.split(step)) for step in project.command.split(" && "))
        recipe = self._recipe(build, run, language)
        recipe = recipe._replace(files=files, project=project.name, build_in=project.folder)
        if project.name != "Cargo.toml" or not _FOR_CARGO_TESTS.search(files[path]):
            return [recipe]
        # Cargo looks up the tests' libraries even when it builds no test.
        return [
            recipe,
            recipe._replace(files=files | {path: _FOR_CARGO_TESTS.sub(b"", files[path])}),
        ]

    def _as_written(self, run: Words) -> list[Recipe]:
        """A command or a script of the student's, built as well as can be guessed."""
        tool = self._toolchains.tool_named(run[0])
        direct, mentioned = self._toolchains.languages_using(tool), self._words_in(run)
        if self._build or any(not language.compiled for language in direct):
            return [_with_resources(self._recipe(self._build, run, *direct), self._sources)]
        if mentioned & _COMPILERS or {"go", "build"} <= mentioned:
            self._notes.append(
                "it compiles as it starts, so it runs in a fresh copy in every match"
            )
            return [self._recipe((), run, *direct)._replace(wrapper=("sh", "-c", _IN_A_COPY, "sh"))]
        for language in direct or self._sources.present():
            if language.compiled and (recipes := self._usual_builds(language, run)):
                recipes = [_with_resources(recipe, self._sources) for recipe in recipes]
                return recipes if tool else [*recipes, recipes[0]._replace(build_is_a_guess=True)]
        return [self._recipe((), run, *direct)]

    def _usual_builds(self, language: Language, run: Words) -> list[Recipe]:
        mains = list(filter(self._sources.can_start, self._sources.code(language)))
        mentioned = self._words_in(run)
        mains.sort(key=lambda path: stem_of(path) not in mentioned)
        if projects := self._projects(language, mains[0] if mains else ""):
            return [each for p in projects for each in self._by_project(p, run, language)]
        builds = Templates(self._sources, language, mains[0]).builds() if mains else []
        return [self._recipe(build, run, language) for build in builds]

    def _recipe(self, build: tuple[Words, ...], run: Words | None, *needs: Language) -> Recipe:
        """The student's own commands may call any toolchain, so look at what they mention."""
        words = set().union(*map(self._words_in, (*build, run or ())))
        tools, mentioned = self._toolchains.tools_in(words), self._toolchains.languages_in(words)
        present = self._sources.present()
        for language in present:
            called = [tool for tool in tools if tool in language.programs]
            if called and not any(map(self._toolchains.find, called)):
                self._toolchains.require(called[0])
        needed = tuple(dict.fromkeys((*needs, *(each for each in mentioned if each in present))))
        uses = tuple(dict.fromkeys((*needed, *mentioned, *present)))
        return Recipe(self._sources.files, build, run, needed, uses, tuple(self._notes))

    def _words_in(self, command: Words) -> set[str]:
        """The words of a command, and of the scripts of the submission that it names."""
        return words_of(" ".join((*command, *self._sources.scripts_in(command))))

    def _words(self, line: str) -> Words:
        line = _WINDOWS_LAUNCHER.sub("python3", line)
        if _SHELL_SYNTAX.search(line):
            return ("sh", "-ec", line)
        try:
            words = shlex.split(re.sub(r"(?<=[\w.])\\(?=\w)", "/", line))
        except ValueError as error:
            raise Refusal(f"'{excerpt(line)}' is not a command: {str(error).lower()}") from None
        if not words:
            raise Refusal("the command is empty")
        return tuple(map(self._in_true_case, words))

    def _in_true_case(self, word: str) -> str:
        path = find_path(self._sources.files, word) if "." in word else None
        if path is None or path == posixpath.normpath(word):
            return word
        self._notes.append(f"read {excerpt(word)} as {excerpt(path)}")
        return f"./{path}"

    def _with_lower_case_suffix(self, main: str) -> str:
        before = self._sources
        names = {
            p: posixpath.splitext(p)[0] + suffix_of(p) for p in before.files if before.language(p)
        }
        self._sources = before.renamed(names, self._notes)
        return main if main in self._sources.files else names[main]


def script(files: Files, name: str) -> tuple[Words, ...]:
    """The command for the script of this name, if there is one."""
    found = filter(None, (find_path(files, name + end) for end in ("", ".sh", ".bash")))
    return tuple((f"./{path}",) for path in found)[:1]


def _is_ours(language: Language) -> bool:
    """Whether the instructor has left its commands as they are."""
    ours = built_in_languages().get(language.name)
    return bool(ours and (ours.build, ours.run) == (language.build, language.run))


def _with_resources(recipe: Recipe, sources: Sources) -> Recipe:
    if not any(language.name == "java" for language in recipe.uses):
        return recipe
    files = search_paths.java_resources_in_packages(sources) | recipe.files
    return recipe._replace(files=files, class_path=search_paths.java_resource_folders(sources))
