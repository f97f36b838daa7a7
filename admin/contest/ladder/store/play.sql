-- Version 1 of the tables that are made of a ladder's matches, beside a contest's.

CREATE TABLE ladder_deals (
    deal INTEGER PRIMARY KEY REFERENCES deals,
    purpose TEXT NOT NULL,  -- ranked, trial or challenge.
    cause INTEGER,  -- The version on trial, or the challenge.
    versions TEXT NOT NULL,  -- A JSON list, in the order of the deal's players. Stand-ins are < 0.
    course TEXT  -- A digest, equal for deals that went the same way.
);
CREATE INDEX ladder_deals_by_cause ON ladder_deals (purpose, cause);
CREATE INDEX deals_open ON deals (id) WHERE unplayed;

CREATE TABLE appearances (
    match INTEGER NOT NULL REFERENCES matches,
    seat INTEGER NOT NULL,
    team INTEGER NOT NULL REFERENCES teams,
    version INTEGER NOT NULL REFERENCES versions,
    purpose TEXT NOT NULL,
    PRIMARY KEY (match, seat)
) WITHOUT ROWID;
CREATE INDEX appearances_by_team ON appearances (team, purpose, match);
CREATE INDEX appearances_by_version ON appearances (version, purpose, match);
CREATE INDEX appearances_by_purpose ON appearances (purpose, match);

CREATE TABLE ratings (version INTEGER PRIMARY KEY REFERENCES versions, standing TEXT NOT NULL);

-- Ranked matches that got no result, because the game or the server failed.
CREATE TABLE voided (
    version INTEGER PRIMARY KEY REFERENCES versions,
    matches INTEGER NOT NULL,
    message TEXT NOT NULL  -- Of the last.
);

CREATE TABLE checks (version INTEGER PRIMARY KEY REFERENCES versions, marks TEXT NOT NULL);
CREATE TABLE check_pages (
    version INTEGER PRIMARY KEY REFERENCES versions,
    html BLOB NOT NULL  -- zlib.
);

CREATE TABLE history (
    team INTEGER NOT NULL REFERENCES teams,
    at REAL NOT NULL,
    version INTEGER NOT NULL REFERENCES versions,
    rank INTEGER NOT NULL,
    value REAL NOT NULL,  -- The rating, or the mean score.
    low REAL,
    high REAL,
    PRIMARY KEY (team, at)
) WITHOUT ROWID;
