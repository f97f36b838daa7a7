"""Fills in the HTML templates."""

from referee.admin.grading.marks import points_text
from referee.admin.web.rendering import templates_beside
from referee.engine.files.errors import printable

_TEMPLATES = templates_beside(__file__)
_TEMPLATES.filters["points"] = points_text
_TEMPLATES.finalize = lambda value: printable(value, keep="\n\t") if type(value) is str else value


def render(template: str, **values: object) -> bytes:
    return _TEMPLATES.get_template(template).render(values).encode()
