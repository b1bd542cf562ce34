-- Format 1. A new database starts from this, and then takes each upgrade-N.sql as an old one does.
-- SQLite's integers are signed, so a u64 is stored as the i64 with the same bits.
-- What is large lies in tables of its own, since an update rewrites a whole row.

CREATE TABLE notes (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

-- What never changes. `plan` is the protobuf message recordhunt.v1.Plan, and `from_names` a JSON array.
CREATE TABLE hunts (
    position INTEGER PRIMARY KEY,
    id INTEGER NOT NULL UNIQUE,
    name TEXT NOT NULL UNIQUE,
    puzzle TEXT NOT NULL,
    signature INTEGER NOT NULL,
    from_names TEXT NOT NULL,
    plan BLOB NOT NULL,
    puzzle_data TEXT
) STRICT;

-- Limits are totals, like the amounts used. `recent_scores` is a JSON array.
CREATE TABLE hunt_states (
    hunt INTEGER PRIMARY KEY,
    ended_by TEXT,
    paused INTEGER NOT NULL,
    weight INTEGER NOT NULL,
    author TEXT,
    record INTEGER,
    target INTEGER,
    time_limit_us INTEGER,
    playout_limit INTEGER,
    time_used_us INTEGER NOT NULL,
    playouts INTEGER NOT NULL,
    moves INTEGER NOT NULL,
    tasks_done INTEGER NOT NULL,
    refuted INTEGER NOT NULL,
    recent_scores TEXT NOT NULL
) STRICT;

-- SQLite would not notice a flipped bit in a count or a subrange, so plans, planners and specs end in a CRC-32.
CREATE TABLE planners (hunt INTEGER PRIMARY KEY, saved BLOB NOT NULL) STRICT;

-- Open tasks only. `failed_on` is a JSON array of workers.
CREATE TABLE tasks (
    id INTEGER PRIMARY KEY,
    hunt INTEGER NOT NULL,
    leased INTEGER NOT NULL,
    checks_worker TEXT,
    failed_on TEXT NOT NULL,
    failure TEXT,
    spec BLOB NOT NULL
) STRICT;

CREATE TABLE checkpoints (task INTEGER PRIMARY KEY, data BLOB NOT NULL) STRICT;

-- A row stays while it is `kept` among the best distinct solutions, or is an `improvement` in the hunt's history.
CREATE TABLE solutions (
    id INTEGER PRIMARY KEY,
    hunt INTEGER NOT NULL,
    score INTEGER NOT NULL,
    identity BLOB NOT NULL,
    bytes INTEGER NOT NULL,
    kept INTEGER NOT NULL,
    improvement INTEGER NOT NULL,
    hunt_time_us INTEGER NOT NULL,
    found_at TEXT NOT NULL,
    worker TEXT NOT NULL,
    version TEXT NOT NULL,
    from_names TEXT NOT NULL
) STRICT;

CREATE INDEX solutions_by_hunt ON solutions (hunt, improvement, kept, bytes);

CREATE TABLE moves (solution INTEGER PRIMARY KEY, json TEXT NOT NULL) STRICT;

CREATE TRIGGER solutions_take_their_moves AFTER DELETE ON solutions
BEGIN DELETE FROM moves WHERE solution = old.id; END;
