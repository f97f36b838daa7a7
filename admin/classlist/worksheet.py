"""The words of Moodle's grading worksheet, which is written in the site's language."""

import re
from datetime import timedelta

from referee.engine.files.text import folded

LANGUAGES = "English, French, German and Spanish"
IN_ENGLISH = "download it again with &lang=en at the end of the assignment's address"

TITLES = {
    "identifier": ("identifiant", "identificador"),
    "name": ("nom complet", "vollständiger name", "nombre completo"),
    "email": ("adresse de courriel", "e-mail-adresse", "dirección de correo"),
    "team": ("groupe", "gruppe", "grupo"),
    "status": ("status", "statut", "estado", "estatus"),
    "grade": ("grade", "note", "bewertung", "calificación"),
    "maximum": ("maximum grade", "note maximale", "bestwertung", "calificación máxima"),
    "graded_at": (
        "last modified (grade)",
        "dernière modification (note)",
        "zuletzt geändert (bewertung)",
        "última modificación (calificación)",
    ),
    "comments": (
        "feedback comments",
        "feedback par commentaires",
        "feedback als kommentar",
        "comentarios de retroalimentación",
    ),
}

_PARTICIPANT = r"(?:participante?|teilnehmer(?:.?in)?)"
_STATES = {
    "submitted": ("submitted", "remis", "zurbewertungabgegeben", "enviado"),
    "draft": ("draft", "brouillon", "entwurf", "borrador"),
    "none": ("nosubmission", "pasdetravail", "aucun", "keineabgabe", "sinentrega", "sinenvio"),
}
_SECONDS = {
    "year|an|jahr|año": 365 * 86400,
    "day|jour|tag|día": 86400,
    "hour|heure|stunde|hora": 3600,
    "min": 60,
    "se[ckg]|s\\b": 1,
}


def participant_number(identifier: str) -> str:
    found = re.fullmatch(rf"{_PARTICIPANT} ?(\d+)", identifier, re.IGNORECASE)
    return found[1] if found else ""


def is_blind(name: str) -> bool:
    """Whether blind marking put this in place of a name. A group's name may come before it."""
    return bool(re.fullmatch(rf"(?:.*-)?{_PARTICIPANT}(?: \d+)?", name, re.IGNORECASE))


def state_of(status: str) -> str:
    """Empty for one that we do not know, such as a reopened submission's."""
    return next((state for state, words in _STATES.items() if folded(status).startswith(words)), "")


def overdue_by(status: str) -> timedelta | None:
    """From a status such as `Submitted for grading - 1 day 2 hours late`.

    Unless work was submitted, a time may instead be how long the deadline has been past.
    """
    for part in status.lower().split(" - "):
        seconds = sum(
            int(number) * length
            for units, length in _SECONDS.items()
            for number in re.findall(rf"\b(\d{{1,5}}) (?:{units})", part)
        )
        is_date = re.search(r"\d:\d\d", part)
        if seconds and not is_date and ("late" in part.split() or state_of(status) == "submitted"):
            return timedelta(seconds=seconds)
    return None
