import subprocess
import time

import pytest
import yaml

from referee import read_matches, read_standings
from referee.admin.contest.run import run_contest
from referee.admin.contest.setup import read_contest
from referee.admin.contest.store.results import Results
from referee.admin.progress import Reporter
from referee.admin.series.workers import Workers
from referee.engine.files.errors import InputError
from tests.support import REFEREE

SHORT = {
    "game": "squadron",
    "options": {"battles": 1, "battle-turns": 30},
    "players": {"ada": "builtin:greedy", "bob": "builtin:random", "cy": "builtin:random"},
    "time": "30s",
    "startup": "60s",
    "seed": 1,
}


class Site:
    """A folder with a contest file in it."""

    def __init__(self, folder):
        self.folder, self.file, self.out = folder, folder / "contest.yml", folder / "out"
        self.children = []

    def write(self, **keys):
        self.file.write_text(yaml.safe_dump(SHORT | keys))

    def write_chess(self, **keys):
        self.write(**{"game": "chess", "options": {}, "players": "bots", "sandbox": "none"} | keys)

    def script(self, name, text):
        (self.folder / "bots" / name).mkdir(parents=True, exist_ok=True)
        (self.folder / "bots" / name / "run.sh").write_text(text)

    def pushers(self, **strengths):
        """Chess bots that start in a moment: each pushes so many pawns, and then resigns."""
        for name, strength in strengths.items():
            self.script(name, PUSHER.replace("FILES", " ".join("abcdefgh"[:strength])))

    def run(self, out=None, jobs=1, cluster=None, **flags):
        self.notices = []
        contest = read_contest(self.file, flags)
        run_contest(contest, out or self.out, Workers(jobs, cluster, Reporter(self.notices.append)))
        self.notices = "\n".join(self.notices)
        return read_standings(out or self.out)

    def refusal(self, **flags):
        with pytest.raises(InputError) as caught:
            self.run(**flags)
        return str(caught.value)

    def matches(self, out=None):
        return list(read_matches(out or self.out))

    def stored(self):
        try:
            with Results(self.out) as results:
                return results.status().matches
        except InputError:
            return 0

    def start(self, *arguments, program=REFEREE, **options):
        """A process that is ended with the test."""
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
        self.children.append(subprocess.Popen([program, *map(str, arguments)], **options))
        return self.children[-1]

    def wait_for(self, condition, process):
        deadline = time.monotonic() + 120
        while not condition():
            assert process.poll() is None or condition(), process.communicate()
            assert time.monotonic() < deadline
            time.sleep(0.05)


PUSHER = """echo '<REGISTER name="bot" legal="false"/><TRUE/>'
set -- FILES
while read -r line; do
    case $line in
    '<TURN'*' w '*) [ $# = 0 ] && echo '<RESIGN/>' || echo "<MOVE text='${1}2${1}3'/>" ;;
    '<TURN'*) [ $# = 0 ] && echo '<RESIGN/>' || echo "<MOVE text='${1}7${1}6'/>" ;;
    *) continue ;;
    esac
    [ $# = 0 ] || shift
done
"""


@pytest.fixture
def site(tmp_path):
    site = Site(tmp_path)
    yield site
    for child in site.children:
        child.kill()
        child.wait()
        for pipe in filter(None, (child.stdout, child.stderr)):
            pipe.close()


DICE = """
import referee

class Throw(referee.BoardState):
    def __init__(self, seed): self.luck, self.added = seed % 1000, None
    def position(self): return "-"
    def to_move(self): return 0
    def moves(self): return ["0", "1", "2"] if self.added is None else []
    def play(self, move):
        if move not in self.moves(): raise referee.illegal_move(move, "too many", self.moves())
        self.added = int(move)
    def score(self, seat): return self.luck + (self.added or 0)
    def outcome(self):
        if self.added == 2: return referee.Outcome.won_by(0, "two")
        if self.added is not None: return referee.Outcome.lost("too few")

class Dice(referee.SoloGame):
    name, can_be_lost = "dice", True
    def start(self, seats, seed, position=None): return Throw(seed)
"""


def write_dice(site, bots, **keys):
    """A solo game in which a bot scores the deal's luck, plus the number that it is given here."""
    (site.folder / "dice.py").write_text(DICE)
    for name, added in bots.items():
        site.script(
            name, f'echo \'<REGISTER name="b"/><TRUE/><MOVE text="{added}"/>\'; cat >/dev/null'
        )
    site.write_chess(game="dice.py", **keys)
