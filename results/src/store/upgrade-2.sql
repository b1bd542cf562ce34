-- From format 1 to format 2.

-- A JSON array, which names each of the plan's solutions to avoid.
ALTER TABLE hunts ADD COLUMN avoid_names TEXT NOT NULL DEFAULT '[]';

-- A JSON object: what the file of a solution from outside said of its author and its finding.
ALTER TABLE solutions ADD COLUMN pedigree TEXT NOT NULL DEFAULT '{}';
