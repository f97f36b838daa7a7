-- Version 1, from which every store starts. A change is a script in MIGRATIONS, in database.py.

CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);  -- Values are JSON.

CREATE TABLE entrants (
    name TEXT NOT NULL,
    edition INTEGER NOT NULL,  -- 0, and one more for each resubmission.
    spec TEXT NOT NULL,
    digest TEXT NOT NULL,
    notes TEXT NOT NULL,  -- A JSON list.
    failure TEXT,
    build_output TEXT NOT NULL,
    PRIMARY KEY (name, edition)
);

-- A deal is stored when it is paired. Its matches are numbered from its id, one for each rotation.
CREATE TABLE deals (
    id INTEGER PRIMARY KEY,
    batch INTEGER NOT NULL,
    number INTEGER NOT NULL,
    players TEXT NOT NULL,  -- A JSON list.
    opening INTEGER NOT NULL,  -- Its turn in the file of openings, if there is one.
    unplayed INTEGER NOT NULL,  -- Rotations left. The deal is secret until this is 0.
    superseded INTEGER NOT NULL DEFAULT 0  -- One of its players was resubmitted.
);
CREATE INDEX deals_by_batch ON deals (batch);

CREATE TABLE matches (
    id INTEGER PRIMARY KEY,
    deal INTEGER NOT NULL REFERENCES deals,
    finished REAL NOT NULL,  -- Unix time.
    seconds REAL NOT NULL,
    sandbox TEXT,
    result TEXT NOT NULL,  -- JSON, as `referee play --json` prints it.
    times TEXT NOT NULL,  -- JSON: a summary of each seat's turn times.
    error TEXT  -- Our own failure. Such a match has no seats and no log.
);
CREATE INDEX matches_by_deal ON matches (deal);

CREATE TABLE seats (
    match INTEGER NOT NULL REFERENCES matches,
    seat INTEGER NOT NULL,
    name TEXT NOT NULL,
    side INTEGER NOT NULL,
    rank INTEGER NOT NULL,
    score REAL NOT NULL,
    outcome TEXT NOT NULL,
    foul_kind TEXT,
    foul_rule TEXT,
    PRIMARY KEY (match, seat)
) WITHOUT ROWID;
CREATE INDEX seats_by_name ON seats (name);

CREATE TABLE logs (match INTEGER PRIMARY KEY REFERENCES matches, xml BLOB NOT NULL);  -- zlib.

CREATE TABLE jobs (key TEXT PRIMARY KEY, result TEXT NOT NULL);
CREATE TABLE job_files (
    key TEXT NOT NULL REFERENCES jobs,
    name TEXT NOT NULL,
    data BLOB NOT NULL,  -- zlib.
    PRIMARY KEY (key, name)
);
