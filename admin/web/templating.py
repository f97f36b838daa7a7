"""The one Jinja set-up: every value is escaped, and a misspelt name is an error."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined


def templates_beside(module_file: str) -> Environment:
    """For the `templates` folder beside a module."""
    return Environment(
        loader=FileSystemLoader(Path(module_file).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
