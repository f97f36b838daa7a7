"""Asks a ladder's site, as the owner of a link. Nothing that leaves here holds the link."""

import json
import re
import ssl
from http.client import HTTPException
from typing import Any, NamedTuple
from urllib.error import HTTPError
from urllib.request import HTTPRedirectHandler, Request, build_opener

from referee.engine.files.errors import InputError, excerpt

_LINK = re.compile(r"(https?://[^\s/?#@]+(?:/[^\s?#]*)?)/in/([\w-]+)/?(?:[?#]\S*)?", re.ASCII)
_SECONDS_TO_ANSWER = 60
_LONGEST_ANSWER = 1 << 20
_SHORTEST_SECRET = 8  # A link that is cut this short is none, and would blot out ordinary words.
_FROM_A_PROXY = (502, 503, 504)  # Without JSON, they say that the site behind it is down.


class Unreachable(Exception):
    """The site did not answer, which may pass."""


class Answer(NamedTuple):
    status: int
    fields: dict[str, Any]


class _NoRedirects(HTTPRedirectHandler):
    """A redirect would take the link's secret to another address."""

    def redirect_request(self, *_: object, **__: object) -> None:
        return None


class Site:
    def __init__(self, link: str) -> None:
        if not (found := _LINK.fullmatch(link.strip().strip("<>\"'"))):
            raise InputError(
                "--to takes your personal link, whole, as your course gave it to you. "
                "It looks like https://HOST/in/SECRET"
            )
        self._url, self._token = found.groups()

    def without_secret(self, text: str) -> str:
        return text.replace(self._token, "…") if len(self._token) > _SHORTEST_SECRET else text

    def ask(self, path: str, body: bytes | None = None) -> Answer:
        """Raises `InputError` if the link is bad."""
        status, data = self._exchange(path, body)
        try:
            fields = json.loads(data)
        except (ValueError, RecursionError):
            fields = None
        if status == 401:
            raise InputError(
                "the ladder does not know this link. Copy it again, whole. If the staff have "
                "replaced it, use the new one"
            )
        if isinstance(fields, dict):
            return Answer(status, fields)
        if status in _FROM_A_PROXY:
            raise Unreachable(f"its server answers with status {status}")
        if body is not None and status >= 400:
            cause = "it is too large" if status == 413 else f"status {status}"
            return Answer(status, {"message": f"The server did not take the upload: {cause}."})
        raise self.no_ladder(status)

    def no_ladder(self, status: int) -> InputError:
        advice = "check the link"
        if 300 <= status < 400 and self._url.startswith("http:"):
            advice = "try https:// in place of http://"
        return InputError(f"no ladder answers at this link (status {status}); {advice}")

    def _exchange(self, path: str, body: bytes | None) -> tuple[int, bytes]:
        headers = {"Authorization": f"Bearer {self._token}"}
        if body is not None:
            headers["Content-Type"] = "application/octet-stream"
        try:
            request = Request(f"{self._url}/api/{path}", body, headers)
            try:
                reply = build_opener(_NoRedirects).open(request, timeout=_SECONDS_TO_ANSWER)
            except HTTPError as refusal:
                reply = refusal
            with reply:
                data: bytes = reply.read(_LONGEST_ANSWER)
                if len(data) < min(int(reply.headers["Content-Length"] or 0), _LONGEST_ANSWER):
                    raise Unreachable("its answer broke off")
                return reply.status, data
        except (OSError, HTTPException, ValueError) as error:
            cause = getattr(error, "reason", error)
            if isinstance(cause, ssl.SSLCertVerificationError):
                message = f"the site's certificate cannot be trusted: {cause.verify_message}"
                raise InputError(f"{message}. Nothing was sent to it; tell the staff") from None
            text = getattr(cause, "strerror", None) or str(cause)
            raise Unreachable(excerpt(self.without_secret(text))) from None
