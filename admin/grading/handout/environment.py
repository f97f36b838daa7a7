"""The course's environment, as files that go with the commands in feedback."""

from collections.abc import Mapping
from typing import Any

from referee.admin.grading.rubric_file import RubricFile
from referee.engine.files.config_file import Config, keyword
from referee.engine.files.text import read_source
from referee.engine.files.yaml_file import load_yaml
from referee.proxy.intake import Environment

FOLDER = "environment"
FILE = f"{FOLDER}/environment.yml"

_LARGEST_JARS = 1024 * 1024
_ELSEWHERE = "# A full path here is on the machine that graded. On yours, name your own copy.\n"


def environment_files(
    config: Config[RubricFile], environment: Environment
) -> dict[str, str | bytes]:
    """The requirements, the overlay and small jars are copied. The rest goes by its full path."""
    import yaml

    keys = _as_written(config)
    if not keys:
        return {}
    files: dict[str, str | bytes] = {}
    if environment.requirements:
        keys["requirements"] = "requirements.txt"
        files["requirements.txt"] = read_source(environment.requirements).text
    keys.pop("references", None)  # They are not handed out.
    if environment.overlay:
        keys["overlay"] = "overlay"
        files |= {f"overlay/{name}": data for name, data in environment.overlay_files().items()}
    jars = {f"jars/{number}-{jar.name}": jar for number, jar in enumerate(environment.jars, 1)}
    if sum(jar.stat().st_size for jar in jars.values()) <= _LARGEST_JARS:
        files |= {name: jar.read_bytes() for name, jar in jars.items()}
    places: dict[str, Any] = {
        "jars": [name if name in files else str(jar) for name, jar in jars.items()],
        "folders": list(map(str, environment.folders)),
        "tools": {name: str(path) for name, path in environment.tools},
    }
    keys |= {key: value for key, value in places.items() if value}
    note = _ELSEWHERE if environment.folders or environment.tools or jars.keys() - files else ""
    text = note + yaml.safe_dump(keys, sort_keys=False, allow_unicode=True)
    return {f"{FOLDER}/{name}": content for name, content in files.items()} | {FILE: text}


def names_paths_elsewhere(files: Mapping[str, object]) -> bool:
    return str(files.get(FILE)).startswith(_ELSEWHERE)


def _as_written(config: Config[RubricFile]) -> dict[Any, Any]:
    """It may be in a file of its own, or in another rubric or contest."""
    given = config.value.environment
    if isinstance(given, str):
        given = _by_keyword(load_yaml(read_source(config.path(given))).data)
        given = given.get("environment") or (None if "game" in given else given)
    return _by_keyword(given)


def _by_keyword(data: object) -> dict[Any, Any]:
    return {keyword(key): value for key, value in data.items()} if isinstance(data, dict) else {}
