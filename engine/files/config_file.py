"""Config files: YAML checked against a pydantic model, with every mistake given its line."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Annotated, Any, Generic, TypeVar

import pydantic
from pydantic import AfterValidator, BeforeValidator, Field
from pydantic_core import ErrorDetails, PydanticCustomError

from referee.engine.files.errors import InputError, excerpt, suggest
from referee.engine.files.text import read_source
from referee.engine.files.yaml_file import KeyPath, YamlFile, load_yaml, unknown_key

VERSION = 1

M = TypeVar("M", bound="Model")


def keyword(text: object) -> object:
    """A key or a fixed word as we spell it: `Round_Robin` is `round-robin`."""
    return re.sub(r"[\s_]+", "-", text.strip().lower()) if isinstance(text, str) else text


def not_a_truth(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("must be a number, not yes or no")
    return value


def checked_by(parse: Callable[[str], object]) -> AfterValidator:
    """For `Annotated[str, …]`: keeps the text as typed, once `parse` has accepted it."""

    def check(text: str) -> str:
        try:
            parse(text)
        except InputError as error:
            raise ValueError(error.message) from None
        return text

    return AfterValidator(check)


Word = BeforeValidator(keyword)  # For `Annotated[Literal[…], Word]`.
OneOrMore = BeforeValidator(lambda value: value if isinstance(value, list) else [value])
Whole = Annotated[int, BeforeValidator(not_a_truth)]
Count = Annotated[int, Field(ge=1, le=1_000_000_000), BeforeValidator(not_a_truth)]
Text = Annotated[str, Field(min_length=1)]


class Model(pydantic.BaseModel):
    """A mapping in a config file. The field `at_least` is the key `at-least`, in any case."""

    model_config = pydantic.ConfigDict(
        alias_generator=lambda name: name.replace("_", "-"),
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        frozen=True,
        str_strip_whitespace=True,
    )

    @pydantic.model_validator(mode="before")
    @classmethod
    def _tidy_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        known = [field.alias or name for name, field in cls.model_fields.items()]
        tidy: dict[object, object] = {}
        for key, value in data.items():
            if keyword(key) not in known:
                raise key_error(key, unknown_key(key, known, "version" in known and not tidy))
            if keyword(key) in tidy:
                raise key_error(key, f"the key '{excerpt(key)}' is repeated")
            tidy[keyword(key)] = value
        return {key: value for key, value in tidy.items() if value is not None}


def key_error(key: str, message: str) -> PydanticCustomError:
    """For a model's own validator to raise: `message` is shown whole, at the line of `key`."""
    return PydanticCustomError("key", "{text}", {"key": key, "text": message})


@dataclass(frozen=True)
class Config(Generic[M]):
    """A file that was read. Paths in it are relative to `base`."""

    value: M
    file: YamlFile
    base: Path

    def as_typed(self, path: KeyPath) -> KeyPath:
        return _as_typed(self.file.data, path)

    def error(self, path: KeyPath, message: str) -> InputError:
        return self.file.error(self.as_typed(path), message)

    @contextmanager
    def at(self, *path: str | int) -> Iterator[None]:
        """Gives this key's line to an `InputError` that has no line of its own."""
        try:
            yield
        except InputError as error:
            if error.line:
                raise
            message = f"{error.file}: {error.message}" if error.file else error.message
            raise self.error(path, message) from None

    def path(self, text: str) -> Path:
        """A path as written in the file, perhaps on Windows."""
        written = self.base / Path(text).expanduser() if text[:2] == "~/" else self.base / text
        return written if written.exists() else self.base / text.replace("\\", "/")


def read_config(path: Path, model: type[M], flags: Mapping[str, Any] | None = None) -> Config[M]:
    """`flags` are values from the command line. Those that are not None beat the file's."""
    file = load_yaml(read_source(path))
    if not isinstance(file.data, dict):
        found = "is empty" if file.data is None else "is not a list of keys"
        raise file.error((), f"this file {found}; write lines such as 'game: squadron'")
    _refuse_newer(file)
    for key, value in (flags or {}).items():
        if value not in (None, {}):
            _override(file, key, str(value.absolute()) if isinstance(value, Path) else value)
    return check_config(file, model, path.parent)


def check_config(file: YamlFile, model: type[M], base: Path, at: KeyPath = ()) -> Config[M]:
    """The part of `file` that is at `at`, as a `model`."""
    try:
        return Config(model.model_validate(reduce(getitem, at, file.data)), file, base)
    except pydantic.ValidationError as failure:
        errors = [_located(file, at, details) for details in failure.errors()]
        raise min(errors, key=lambda error: error.line or 0) from None


def _refuse_newer(file: YamlFile) -> None:
    """Before the keys are checked, because a newer file may have keys that are new too."""
    for key, value in file.data.items():
        if keyword(key) == "version" and isinstance(value, int | float) and value > VERSION:
            message = f"this file is of version {value}, and this Referee reads up to {VERSION}"
            raise file.error((key,), f"{message}; upgrade Referee")


def _override(file: YamlFile, key: str, value: Any) -> None:
    """Line 0 stands for the command line, so that a bad flag is not blamed on a line."""
    (typed,) = _as_typed(file.data, (key,)) or (key,)
    if isinstance(value, dict) and isinstance(file.data.get(typed), dict):
        file.lines |= {(typed, inner): 0 for inner in value}
        file.data[typed] = merged(file.data[typed], value)
    else:
        file.lines[(typed,)] = 0
        file.data[typed] = value


def merged(outer: Mapping[str, Any], inner: Mapping[str, Any]) -> dict[str, Any]:
    replaced = set(map(keyword, inner))
    return {key: value for key, value in outer.items() if keyword(key) not in replaced} | {**inner}


def _as_typed(data: Any, path: Sequence[str | int]) -> KeyPath:
    """`path` in the file's own spelling. Steps that the file lacks are left out."""
    typed: list[str | int] = []
    for step in path:
        keys: list[Any] = []
        if isinstance(data, dict):
            keys = [step] if step in data else [k for k in data if keyword(k) == keyword(step)]
        elif isinstance(data, list) and isinstance(step, int) and step < len(data):
            keys = [step]
        if keys:
            typed.append(keys[0])
            data = data[keys[0]]
    return tuple(typed)


_EXPECTED = {
    "bool": "yes or no",
    "dict": "a mapping of KEY: VALUE",
    "finite": "a number",
    "float": "a number",
    "int": "a whole number",
    "list": "a list",
    "model": "a mapping of KEY: VALUE",
    "string": "text",
    "tuple": "a list",
}
_BOUNDS = {"ge": "at least", "gt": "more than", "le": "at most", "lt": "less than"}


def _located(file: YamlFile, at: KeyPath, details: ErrorDetails) -> InputError:
    kind, context, given = details["type"], details.get("ctx", {}), details["input"]
    path = _as_typed(file.data, (*at, *details["loc"]))
    if kind == "key":
        return file.error(_as_typed(file.data, (*path, context["key"])), context["text"])
    if kind == "missing":
        return file.error(path, f"the key '{details['loc'][-1]}' is missing, or has no value")
    key = excerpt(next((step for step in reversed(path) if isinstance(step, str)), "the file"))
    typed = str(given).lower() if isinstance(given, bool) else str(given)
    shown = "a mapping" if isinstance(given, dict) else f"'{excerpt(typed, 60)}'"
    shown = "a list" if isinstance(given, list) else "nothing" if given in (None, "") else shown
    if kind == "literal_error":
        choices = re.findall(r"'([^']*)'", context["expected"])
        return file.error(path, f"'{key}' cannot be {shown}; {suggest(str(given), choices)}")
    if kind == "value_error":
        return file.error(path, f"'{key}': {context['error']}")
    bounds = [f"{words} {context[bound]}" for bound, words in _BOUNDS.items() if bound in context]
    if expected := bounds[0] if bounds else _EXPECTED.get(kind.partition("_")[0]):
        return file.error(path, f"'{key}' must be {expected}, not {shown}")
    return file.error(path, f"'{key}': {details['msg']}")
