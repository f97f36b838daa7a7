"""Contests in any format, paired as `run` pairs them and played in this process."""

import yaml

from bench.report import as_stored
from referee.admin.contest.formats import rotations
from referee.admin.contest.setup import read_contest
from referee.admin.contest.store.records import Entrant
from referee.admin.contest.store.writer import ContestWriter
from referee.admin.series.store.database import Database
from tests.pages import MASTER_SEED, named_log

SHORT_WAR = {"game": "squadron", "options": {"battles": 1, "battle-turns": 6}}


def playing(folder, bots, by_lot=False, **keys):
    """Pauses after each match. A result depends on the bots and their seats, not on their names."""
    keys = SHORT_WAR | {"sandbox": "none", "players": {"a": "builtin:random"}} | keys
    (file := folder.with_suffix(".yml")).write_text(yaml.safe_dump(keys))
    contest = read_contest(file)
    schedule = contest.format(bots, MASTER_SEED, keys.get("rounds"), by_lot=by_lot)
    with Database(folder, "contest", write=True) as database:
        about = {"note": schedule.note(), "left-out": {}}
        facts = {"seed": MASTER_SEED, "planned": schedule.matches(), "by_lot": by_lot}
        database.set_facts(settings=contest.description(), about=about, **facts)
        writer, history = ContestWriter(database, contest.sides), []
        for name in bots:
            writer.enter(Entrant(name, 0, f"{name}.zip", name, [], None, ""), False)
        while True:
            deals = schedule.next_batch(history)
            database.set_facts(places=schedule.places(history), bracket=schedule.bracket(history))
            if not deals:
                break
            writer.add_batch(deals, [0] * len(deals))
            for deal in list(writer.open_deals()):
                for rotation, names in enumerate(rotations(deal.deal.table, contest.sides)):
                    table = {name: bots[name] for name in names}
                    log = named_log(keys["game"], table, deal.deal.number, keys["options"])
                    writer.add_match(deal.id, rotation, as_stored(log))
                    yield
            history.append(writer.batch(writer.batches()))
        database.set_facts(finished=True)


def played(folder, bots, **keys):
    for _ in playing(folder, bots, **keys):
        pass
    return folder
