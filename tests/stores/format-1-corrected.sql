-- Format 1, with two games whose corrections the rules of 0.1.0 worked out differently. Never edit this file.
PRAGMA application_id = 1181507943;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE entries (
    game INTEGER NOT NULL,
    position INTEGER NOT NULL,
    at_ns INTEGER NOT NULL,
    wall_ms INTEGER NOT NULL,
    sender TEXT NOT NULL,
    receipt TEXT,
    kind TEXT NOT NULL,
    text TEXT NOT NULL,
    move INTEGER NOT NULL,
    white_ms INTEGER NOT NULL,
    black_ms INTEGER NOT NULL,
    PRIMARY KEY (game, position)
) STRICT, WITHOUT ROWID;
INSERT INTO "entries" VALUES(1,0,0,1798515161813,'clock',NULL,'command','control 5m',1,300000,300000);
INSERT INTO "entries" VALUES(1,1,0,1798515161813,'clock',NULL,'command','white-side left',1,300000,300000);
INSERT INTO "entries" VALUES(1,2,360401187,1798515162174,'http 127.0.0.1',NULL,'command','control 5m bronstein 5s',1,305000,305000);
INSERT INTO "entries" VALUES(1,3,391503577,1798515162205,'http 127.0.0.1',NULL,'command','set white 3s',1,3000,305000);
INSERT INTO "entries" VALUES(1,4,412643137,1798515162225,'http 127.0.0.1',NULL,'command','start',1,3000,305000);
INSERT INTO "entries" VALUES(1,5,434655276,1798515162247,'http 127.0.0.1',NULL,'press','press white',1,3000,305000);
INSERT INTO "entries" VALUES(1,6,455976177,1798515162269,'http 127.0.0.1',NULL,'command','result 1/2',1,3000,304979);
INSERT INTO "entries" VALUES(1,7,470890042,1798515162284,'http 127.0.0.1',NULL,'note','a new game takes its place',1,3000,304979);
INSERT INTO "entries" VALUES(2,0,0,1798515162284,'http 127.0.0.1',NULL,'command','control 5m+10s',1,310000,310000);
INSERT INTO "entries" VALUES(2,1,0,1798515162284,'http 127.0.0.1',NULL,'command','white-side left',1,310000,310000);
INSERT INTO "entries" VALUES(2,2,15296023,1798515162299,'http 127.0.0.1',NULL,'command','start',1,310000,310000);
INSERT INTO "entries" VALUES(2,3,28805834,1798515162312,'http 127.0.0.1',NULL,'press','press white',1,319987,310000);
INSERT INTO "entries" VALUES(2,4,41429525,1798515162325,'http 127.0.0.1',NULL,'command','pause',1,319987,309988);
INSERT INTO "entries" VALUES(2,5,53766237,1798515162337,'http 127.0.0.1',NULL,'command','set white 5m',1,300000,309988);
INSERT INTO "entries" VALUES(2,6,66422715,1798515162350,'http 127.0.0.1',NULL,'command','undo',1,290000,310000);
INSERT INTO "entries" VALUES(2,7,84364390,1798515162368,'http 127.0.0.1',NULL,'command','start',1,290000,310000);
INSERT INTO "entries" VALUES(2,8,99317750,1798515162383,'http 127.0.0.1',NULL,'press','press white',1,299986,310000);
INSERT INTO "entries" VALUES(2,9,111207074,1798515162395,'http 127.0.0.1',NULL,'command','pause',1,299986,309989);
CREATE TABLE games (
    number INTEGER PRIMARY KEY,
    uid INTEGER NOT NULL UNIQUE,
    started_ms INTEGER NOT NULL,
    control TEXT NOT NULL,
    phase TEXT NOT NULL,
    result TEXT,
    moves INTEGER NOT NULL,
    white_ms INTEGER NOT NULL,
    black_ms INTEGER NOT NULL,
    entries INTEGER NOT NULL,
    until_ns INTEGER NOT NULL,
    boot_id TEXT NOT NULL,
    checkpoint_ns INTEGER NOT NULL,
    checkpoint_ms INTEGER NOT NULL,
    stopped INTEGER NOT NULL
) STRICT;
INSERT INTO "games" VALUES(1,-4354484884016775223,1798515162225,'5m bronstein 5s','over','1/2',1,3000,304979,8,470890042,'an earlier boot',2117324492230,1798515162284,0);
INSERT INTO "games" VALUES(2,-4354484884016775222,1798515162299,'5m+10s','paused',NULL,1,299986,309989,10,111293333,'an earlier boot',2117435633891,1798515162395,0);
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT, WITHOUT ROWID;
INSERT INTO "settings" VALUES('panel','{"game_id":16332,"rewrites":1,"left_pushed":false,"left_down":true,"in_list":false,"option":[0,"5m"],"chosen":null,"manual":[],"control_set_by_keys":false,"players_set_by_keys":false,"away":null,"changed":[],"configured_control":null,"renamed":null}');
COMMIT;
