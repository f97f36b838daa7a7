"""The keys of `bot.yml` and of an environment. Import this late, since pydantic is slow to load."""

import re
import shlex
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, model_validator

from referee.engine.files.config_file import VERSION, Model, key_error, keyword
from referee.engine.files.errors import excerpt, suggest

_PLACEHOLDERS = (
    *("main", "module", "program", "sources", "all-sources", "neighbours", "includes"),
    *("heap", "scratch", "host", "port"),  # Filled in at launch.
)


def _error(info: ValidationInfo, problem: str) -> Exception:
    key = str(keyword(info.field_name))
    return key_error(key, f"'{key}' {problem}")


def _text(value: object, info: ValidationInfo) -> str:
    if isinstance(value, dict | list):
        raise _error(info, "takes text; put the value in quotes")
    text = "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
    if "\0" in text:
        raise _error(info, "holds a character that is not text")
    return text.replace("\N{NO-BREAK SPACE}", " ").strip()  # As pasted from a web page.


def _texts(value: object, info: ValidationInfo) -> list[str]:
    """A list, or one item standing for a list of one."""
    items = value if isinstance(value, list) else [value]
    return [text for item in items if (text := _text(item, info))]


def _version(text: str) -> str:
    if text not in ("", f"{VERSION}", f"{VERSION}.0"):
        message = f"this Referee reads version {VERSION} of the file, not '{excerpt(text)}'"
        raise key_error("version", f"{message}; upgrade Referee or remove the line")
    return text


def _command(line: str, info: ValidationInfo, comments: bool = True) -> str:
    try:
        shlex.split(line, comments)
    except ValueError as error:
        raise _error(info, f"is not a command: {str(error).lower()}") from None
    return line


def _run_line(value: object, info: ValidationInfo) -> str:
    """A command, or the list of its words."""
    if isinstance(value, list):
        return shlex.join(_texts(value, info))
    return _command(_text(value, info), info)


def _connection(value: object, info: ValidationInfo) -> str:
    if (text := _text(value, info).lower() or "stdio") not in ("stdio", "tcp"):
        raise _error(info, f"is stdio or tcp, not '{excerpt(text)}'")
    return text


def _call(text: str, info: ValidationInfo) -> str:
    """`agent: get_move()` is understood too."""
    module, colon, name = (part.strip() for part in text.removesuffix("()").rpartition(":"))
    if text and not (all(map(str.isidentifier, name.split("."))) and bool(module) == bool(colon)):
        raise _error(info, f"is MODULE:NAME, such as agent:get_move, not '{excerpt(text)}'")
    if not colon and name.lower().endswith(".py"):
        raise _error(info, f"needs the function too, as in {excerpt(name)}:get_move")
    return module.replace("\\", "/") + colon + name


def _template(line: str, info: ValidationInfo) -> str:
    """A command of the language table."""
    if not line and info.field_name != "run":  # That one may be left to the built-in language.
        raise _error(info, "is not a command: it is empty")
    for word in re.findall(r"(?<!\$)\{([\w-]+)\}", line):
        if word not in _PLACEHOLDERS:
            problem = f"unknown placeholder {{{excerpt(word)}}}; {suggest(word, _PLACEHOLDERS)}"
            raise key_error("", problem)
    return _command(line, info, comments=False)


def _pattern(text: str, info: ValidationInfo) -> str:
    try:
        re.compile(text)
    except re.error as error:
        raise _error(info, f"is not a regular expression: {error}") from None
    return text


_List = BeforeValidator(_texts)
_Text = Annotated[str, BeforeValidator(_text)]
_Version = Annotated[_Text, AfterValidator(_version)]
_Call = Annotated[_Text, AfterValidator(_call)]
_Template = Annotated[_Text, AfterValidator(_template)]
_Suffix = Annotated[str, AfterValidator(lambda text: "." + text.lower().lstrip("*."))]


class _Keys(Model):
    @model_validator(mode="before")
    @classmethod
    def _keys(cls, data: Any) -> Any:
        """Of two spellings of one key, the lower counts."""
        if data is not None and not isinstance(data, dict):
            raise key_error("", f"expected lines of `key: value`, not '{excerpt(str(data))}'")
        return {keyword(key): value for key, value in (data or {}).items()}


class BotFile(_Keys):
    version: _Version = ""
    name: _Text = ""
    build: Annotated[tuple[Annotated[str, AfterValidator(_command)], ...], _List] = ()
    run: Annotated[str, BeforeValidator(_run_line)] = ""
    connect: Annotated[Literal["stdio", "tcp"], BeforeValidator(_connection)] = "stdio"
    call: _Call = ""


class LanguageKeys(_Keys):
    """`Language` says what each means."""

    suffixes: Annotated[tuple[_Suffix, ...], _List] = ()
    run: _Template = ""
    build: Annotated[tuple[_Template, ...], _List] = ()
    entry: Annotated[_Text, AfterValidator(_pattern)] = ""
    project: dict[str, _Template] = Field(default_factory=dict)
    tools: Annotated[tuple[str, ...], _List] = ()
    flags: dict[str, _Template] = Field(default_factory=dict)
    env: dict[str, _Text] = Field(default_factory=dict)
    script_env: dict[str, _Text] = Field(default_factory=dict)
    hello: dict[str, _Text] = Field(default_factory=dict)


class EnvironmentFile(_Keys):
    version: _Version = ""
    requirements: _Text = ""
    jars: Annotated[tuple[str, ...], _List] = ()
    folders: Annotated[tuple[str, ...], _List] = ()
    tools: dict[str, _Text] = Field(default_factory=dict)
    languages: dict[str, LanguageKeys] = Field(default_factory=dict)
    build_time: _Text = ""
    max_size: _Text = ""
    call: _Call = ""
    share_rules: bool | None = None
    overlay: Annotated[tuple[str, ...], _List] = ()
    references: Annotated[tuple[str, ...], _List] = ()
