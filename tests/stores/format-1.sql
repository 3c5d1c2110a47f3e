-- A store of format 1, as flagfall 0.1.0 wrote it. Never edit this file.
PRAGMA application_id = 1181507943;
PRAGMA user_version = 1;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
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
INSERT INTO games VALUES(1,4995856165558463030,1798194417840,'3m+2s','over','1-0',1,243990,181979,16,1132427040,'00000000-0000-4000-8000-000000000000',2458216652077,1798194417966,0);
INSERT INTO games VALUES(2,4995856165558463031,1798194417982,'1h vs 2h','running',NULL,2,3601458,7198484,9,1574333049,'00000000-0000-4000-8000-000000000000',2459790884097,1798194419540,1);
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
INSERT INTO entries VALUES(1,0,0,1798194416834,'clock',NULL,'command','control 5m',1,300000,300000);
INSERT INTO entries VALUES(1,1,0,1798194416834,'clock',NULL,'command','white-side left',1,300000,300000);
INSERT INTO entries VALUES(1,2,995693334,1798194417829,'http 127.0.0.1',NULL,'command','control 3m+2s',1,182000,182000);
INSERT INTO entries VALUES(1,3,1006739711,1798194417840,'http 127.0.0.1',NULL,'command','start',1,182000,182000);
INSERT INTO entries VALUES(1,4,1017199368,1798194417851,'http 127.0.0.1',NULL,'press','press white',1,183990,182000);
INSERT INTO entries VALUES(1,5,1028029229,1798194417862,'http 127.0.0.1',NULL,'command','illegal black',1,243990,181990);
INSERT INTO entries VALUES(1,6,1039154753,1798194417873,'http 127.0.0.1',NULL,'command','result 1-0',1,243990,181979);
INSERT INTO entries VALUES(1,7,1050086554,1798194417884,'http 127.0.0.1',NULL,'command','sound on',1,243990,181979);
INSERT INTO entries VALUES(1,8,1061157938,1798194417895,'http 127.0.0.1',NULL,'note','options dgt2000',1,243990,181979);
INSERT INTO entries VALUES(1,9,1076885670,1798194417911,'http 127.0.0.1',NULL,'note','tap plus 2',1,243990,181979);
INSERT INTO entries VALUES(1,10,1088851628,1798194417923,'http 127.0.0.1',NULL,'note','tap ok 1',1,243990,181979);
INSERT INTO entries VALUES(1,11,1100240546,1798194417934,'http 127.0.0.1',NULL,'note','tap plus 1',1,243990,181979);
INSERT INTO entries VALUES(1,12,1110580830,1798194417944,'http 127.0.0.1',NULL,'note','tap ok 5',1,243990,181979);
INSERT INTO entries VALUES(1,13,1121549130,1798194417955,'http 127.0.0.1',NULL,'note','tap plus 2',1,243990,181979);
INSERT INTO entries VALUES(1,14,1132427040,1798194417966,'http 127.0.0.1',NULL,'note','tap start 1',1,243990,181979);
INSERT INTO entries VALUES(1,15,1132427040,1798194417966,'http 127.0.0.1',NULL,'note','a new game takes its place',1,243990,181979);
INSERT INTO entries VALUES(2,0,0,1798194417966,'http 127.0.0.1',NULL,'command','control 1h vs 2h',1,3600000,7200000);
INSERT INTO entries VALUES(2,1,0,1798194417966,'http 127.0.0.1',NULL,'command','white-side left',1,3600000,7200000);
INSERT INTO entries VALUES(2,2,0,1798194417966,'http 127.0.0.1',NULL,'command','sound on',1,3600000,7200000);
INSERT INTO entries VALUES(2,3,15630351,1798194417982,'http 127.0.0.1',NULL,'command','start',1,3600000,7200000);
INSERT INTO entries VALUES(2,4,26537255,1798194417993,'http 127.0.0.1',NULL,'press','press white',1,3599990,7200000);
INSERT INTO entries VALUES(2,5,37870839,1798194418004,'http 127.0.0.1',NULL,'press','press black',1,3599990,7199989);
INSERT INTO entries VALUES(2,6,48219940,1798194418014,'http 127.0.0.1',NULL,'command','add white 1.5s',2,3601479,7199989);
INSERT INTO entries VALUES(2,7,58813067,1798194418025,'http 127.0.0.1',NULL,'refused','start: the clock is already running',2,3601469,7199989);
INSERT INTO entries VALUES(2,8,69251194,1798194418035,'http 127.0.0.1',NULL,'press','press white',2,3601458,7199989);
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT, WITHOUT ROWID;
INSERT INTO settings VALUES('panel','{"game_id":43577,"rewrites":0,"left_pushed":true,"left_down":true,"in_list":false,"option":[2,"manual one period"],"chosen":[2,"manual one period"],"manual":[[[2,"manual one period"],[3600,7200]]],"control_set_by_keys":true,"players_set_by_keys":false,"away":null,"changed":[["options dgt2010","options dgt2000"],["sound auto","sound on"]],"configured_control":null}');
COMMIT;
