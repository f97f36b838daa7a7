"""What each team is called, for whoever asks."""

import hashlib
from functools import lru_cache

from referee.admin.contest.ladder.store.records import STAND_IN, Account
from referee.admin.web.ladder.site import site
from referee.admin.web.replay.privacy import make_pseudonyms


class Names:
    def __init__(self, reader: Account | None) -> None:
        store = site().store
        self.teams = {team.id: team for team in store.teams.all()}
        self.pseudonyms = _pseudonyms(frozenset(self.teams), store.secret())
        self._reader = reader
        self.are_hidden = reader is None or (
            site().ladder.config.value.pseudonyms and not reader.staff
        )

    def knows(self, team: int | None) -> bool:
        """Whether the reader may see the output of this team's bots."""
        reader = self._reader
        return reader is not None and (reader.staff or reader.team == team)

    def shown(self, team: int | None) -> str:
        if team is None:
            return STAND_IN
        return self.pseudonyms[team] if self._hides(team) else self.teams[team].label

    def handle(self, team: int) -> str:
        """Stands for it in a form. Two labels may be the same, and an id would hint at a name."""
        return self.pseudonyms[team] if self._hides(team) else self.teams[team].name

    def _hides(self, team: int) -> bool:
        return self.are_hidden and not (self.teams[team].reference or self.knows(team))


@lru_cache(4)
def _pseudonyms(teams: frozenset[int], secret: str) -> dict[int, str]:
    key = int.from_bytes(hashlib.sha256(f"pseudonyms {secret}".encode()).digest())
    # Where two would be the same, the later team gives way. So nobody's ever changes.
    made = make_pseudonyms((f"{team:09}" for team in teams), key)
    return {int(team): pseudonym for team, pseudonym in made.items()}
