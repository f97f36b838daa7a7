"""Uploads a submission to a ladder, and waits for its verdict."""

import secrets
import time
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

from referee.admin.progress import Notify
from referee.admin.submit.packing import pack
from referee.admin.submit.site import Answer, Site, Unreachable
from referee.engine.files.errors import InputError, RefereeError
from referee.engine.files.units import format_size
from referee.proxy.intake.errors import Refusal

PATIENCE = 300.0  # Seconds without any answer: enough for the server to reboot.

_FIRST_PAUSE, _LONGEST_PAUSE = 0.2, 2.0


class Verdict(NamedTuple):
    accepted: bool
    version: int | None  # None if the ladder did not take the upload.
    message: str


class Submitter:
    def __init__(self, link: str, notify: Notify) -> None:
        self._site, self._notify = Site(link), notify
        self.version: int | None = None  # Set once the upload is stored.

    def submit(self, path: Path) -> Verdict:
        if not path.exists():
            raise InputError("there is no such file or folder", self._clean(path))
        account, notes = self._account(), list[str]()
        if refusal := account.fields.get("refusal") or account.fields.get("message"):
            return Verdict(False, None, self._clean(refusal))
        try:
            packed = pack(path, self._number(account, "max_size"), notes)
        except Refusal as refused:
            return Verdict(False, None, f"Nothing was sent: {refused.reason}.")
        for note in notes:
            self._notify(f"Note: {note}")
        # If the answer is lost, we send it again, and the key tells the ladder that it is the same.
        query = urlencode({"name": packed.name, "key": secrets.token_hex(16)}, errors="replace")
        answer = self._ask_patiently(f"uploads?{query}", packed.data)
        if answer.status >= 300:
            return Verdict(False, None, self._clean(answer.fields.get("message")))
        self.version = self._number(answer, "version")
        size, team = format_size(len(packed.data)), self._clean(account.fields.get("team"))
        self._notify(f"Uploaded {size} as version {self.version} of {team}.")
        return self._wait()

    def _account(self) -> Answer:
        try:
            answer = self._site.ask("me")
        except Unreachable as cause:
            advice = "check the link and your network, or try again in a while"
            raise InputError(f"nothing answers at this link: {cause}; {advice}") from None
        if answer.status not in (200, 403, 429, 503):
            raise self._site.no_ladder(answer.status)
        return answer

    def _wait(self) -> Verdict:
        pause, said = _FIRST_PAUSE, ""
        while True:
            answer = self._ask_patiently(f"uploads/{self.version}")
            message = self._clean(answer.fields.get("message"))
            if answer.status != 200:
                raise RefereeError(f"version {self.version} has no verdict: {message}")
            if answer.fields.get("done"):
                return Verdict(answer.fields.get("accepted") is True, self.version, message)
            if message != said:
                self._notify(said := message)
            time.sleep(pause)
            pause = min(pause * 1.2, _LONGEST_PAUSE)

    def _ask_patiently(self, path: str, body: bytes | None = None) -> Answer:
        pause, give_up = _FIRST_PAUSE, None
        while True:
            try:
                answer = self._site.ask(path, body)
                if body is not None or answer.status < 500:
                    return answer
                cause = self._clean(answer.fields.get("message"))
            except Unreachable as error:
                cause = str(error)
            if give_up is None:
                give_up = time.monotonic() + PATIENCE
                self._notify(f"The ladder does not answer ({cause}). Trying again.")
            if time.monotonic() >= give_up:
                raise RefereeError(f"the ladder does not answer: {cause}. {self.whereabouts()}")
            time.sleep(pause)
            pause = min(pause * 1.5, _LONGEST_PAUSE)

    def whereabouts(self) -> str:
        """For one who stops waiting."""
        if self.version is None:
            return "The upload may not have arrived: look at your team's page."
        return f"Version {self.version} is stored, and its verdict will be on your team's page."

    def _number(self, answer: Answer, key: str) -> int:
        if not isinstance(value := answer.fields.get(key), int):
            raise self._site.no_ladder(answer.status)
        return value

    def _clean(self, text: object) -> str:
        return self._site.without_secret(str(text or ""))
