"""What each team is called, for whoever asks.

Students know other teams by pseudonym alone. If they saw names beside ratings, they could put a
name to every row of the public page.
"""

import hashlib
from functools import lru_cache

from referee.admin.contest.ladder.store import LadderStore
from referee.admin.contest.ladder.store.records import STAND_IN, Account
from referee.admin.web.replay.privacy import make_pseudonyms


class Names:
    def __init__(self, store: LadderStore, reader: Account | None) -> None:
        self.teams = {team.id: team for team in store.teams.all()}
        self.pseudonyms = _pseudonyms(frozenset(self.teams), store.secret())
        self._reader = reader

    def knows(self, team: int | None) -> bool:
        """Whether the reader may see this team's name and its bots' output."""
        reader = self._reader
        return reader is not None and (reader.staff or reader.team == team)

    def shown(self, team: int | None) -> str:
        if team is None:
            return STAND_IN
        found = self.teams[team]
        return found.label if found.reference or self.knows(team) else self.pseudonyms[team]


@lru_cache(4)
def _pseudonyms(teams: frozenset[int], secret: str) -> dict[int, str]:
    key = int.from_bytes(hashlib.sha256(f"pseudonyms {secret}".encode()).digest())
    # Where two would be the same, the later team gives way. So nobody's ever changes.
    made = make_pseudonyms((f"{team:09}" for team in teams), key)
    return {int(team): pseudonym for team, pseudonym in made.items()}
