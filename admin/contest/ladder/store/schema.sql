-- Version 1 of a ladder's own tables, with play.sql. A change is a script in LADDER_MIGRATIONS, in
-- series/store/database.py. Times are Unix times. No team, person or version is ever deleted.

-- A reference bot is a team without people.
CREATE TABLE teams (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,  -- Its name in matches, which is fixed by its first upload.
    label TEXT NOT NULL,  -- What the roster calls it now.
    reference INTEGER NOT NULL,
    active INTEGER REFERENCES versions,  -- Of those accepted, the one that was wanted last.
    withdrawn INTEGER NOT NULL DEFAULT 0,
    listed INTEGER NOT NULL DEFAULT 1,  -- The roster or the ladder's file still has it.
    extension REAL,
    key TEXT NOT NULL,  -- team:NAME, person:ID or reference:NAME.
    members TEXT NOT NULL DEFAULT '[]'  -- JSON: its people when it was last listed.
);

CREATE TABLE people (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,  -- As in links.csv.
    team INTEGER REFERENCES teams,  -- NULL for the staff.
    session TEXT NOT NULL UNIQUE,  -- What a cookie holds. It is replaced with the token.
    token TEXT NOT NULL UNIQUE,
    listed INTEGER NOT NULL DEFAULT 1,
    identity TEXT NOT NULL  -- JSON: the roster's row.
);
CREATE INDEX people_by_team ON people (team);

CREATE TABLE versions (
    id INTEGER PRIMARY KEY,
    team INTEGER NOT NULL REFERENCES teams,
    number INTEGER NOT NULL,
    arrived REAL NOT NULL,
    wanted REAL NOT NULL DEFAULT 0,  -- When it was last sent or chosen.
    person INTEGER REFERENCES people,
    digest TEXT NOT NULL,  -- Of its files as they came.
    size INTEGER NOT NULL,
    state TEXT NOT NULL DEFAULT 'waiting',
    message TEXT NOT NULL DEFAULT '',
    judged REAL,
    spec TEXT NOT NULL DEFAULT '',  -- Of a reference.
    bot_digest TEXT NOT NULL DEFAULT '',  -- As the intake has it.
    notes TEXT NOT NULL DEFAULT '[]',
    request TEXT,  -- What the sender called this upload, so that it can send it again.
    UNIQUE (team, number),
    UNIQUE (team, request)
);
CREATE INDEX versions_by_arrival ON versions (team, arrived);
CREATE INDEX versions_waiting ON versions (id) WHERE state = 'waiting';
CREATE INDEX versions_unjudged ON versions (team) WHERE state = 'unjudged';

CREATE TABLE reports (version INTEGER PRIMARY KEY REFERENCES versions, report TEXT NOT NULL);

CREATE TABLE contents (digest TEXT PRIMARY KEY, data BLOB NOT NULL);  -- SHA-256.
CREATE TABLE version_files (
    version INTEGER NOT NULL REFERENCES versions,
    name TEXT NOT NULL,
    digest TEXT NOT NULL REFERENCES contents,
    PRIMARY KEY (version, name)
) WITHOUT ROWID;

CREATE TABLE challenges (
    id INTEGER PRIMARY KEY,
    team INTEGER NOT NULL REFERENCES teams,
    version INTEGER NOT NULL REFERENCES versions,
    opponent INTEGER NOT NULL REFERENCES teams,
    opponent_version INTEGER NOT NULL REFERENCES versions,
    asked REAL NOT NULL,
    state TEXT NOT NULL DEFAULT 'waiting',
    message TEXT NOT NULL DEFAULT ''
);
CREATE INDEX challenges_by_team ON challenges (team, asked);
CREATE INDEX challenges_waiting ON challenges (id) WHERE state = 'waiting';

CREATE TABLE acts (
    id INTEGER PRIMARY KEY,
    at REAL NOT NULL,
    text TEXT NOT NULL,
    team INTEGER REFERENCES teams
);

-- Our own failures, each until its job succeeds.
CREATE TABLE troubles (
    job TEXT PRIMARY KEY,
    message TEXT NOT NULL,
    team INTEGER REFERENCES teams,
    first REAL NOT NULL,
    last REAL NOT NULL,
    count INTEGER NOT NULL
);
