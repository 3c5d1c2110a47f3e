-- A hall's store of format 2, with what hall-1.sql has and two answers. Never edit this file.
PRAGMA application_id = 1214344300;
PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE addresses (url TEXT PRIMARY KEY) STRICT;
INSERT INTO "addresses" VALUES('http://board1.local:8064/');
CREATE TABLE answers (
    request BLOB PRIMARY KEY, content BLOB NOT NULL, by_arbiter INTEGER NOT NULL, status INTEGER, body BLOB
) STRICT;
INSERT INTO "answers" VALUES(X'0101010101010101010101010101010101010101010101010101010101010101',X'0202020202020202020202020202020202020202020202020202020202020202',0,200,X'7B7D');
INSERT INTO "answers" VALUES(X'0303030303030303030303030303030303030303030303030303030303030303',X'0404040404040404040404040404040404040404040404040404040404040404',1,NULL,NULL);
CREATE TABLE boards (number INTEGER PRIMARY KEY, white TEXT NOT NULL, black TEXT NOT NULL) STRICT;
INSERT INTO "boards" VALUES(1,'Heron','Tern');
CREATE TABLE clocks (id TEXT PRIMARY KEY, board INTEGER NOT NULL, name TEXT NOT NULL, token TEXT) STRICT;
INSERT INTO "clocks" VALUES('net:b827eb00c10c-8064',1,'Board 1','00000000000000000000000000000000');
CREATE TABLE event_log (event INTEGER NOT NULL, wall_ms INTEGER NOT NULL, who TEXT NOT NULL, what TEXT NOT NULL) STRICT;
INSERT INTO "event_log" VALUES(1,1798212529968,'arbiter 127.0.0.1','The event is created, with 4 players, 4 of them rated, and 0 rounds paired');
INSERT INTO "event_log" VALUES(1,1798212529976,'arbiter 127.0.0.1','Round 1 is paired from the Berger tables');
INSERT INTO "event_log" VALUES(1,1798212529984,'arbiter 127.0.0.1','Round 1: the clocks are set');
INSERT INTO "event_log" VALUES(1,1798212530140,'hall','By the clocks, board 1 is ready');
INSERT INTO "event_log" VALUES(1,1798212531038,'arbiter 127.0.0.1','Round 1 is started');
INSERT INTO "event_log" VALUES(1,1798212535177,'hall','By the clocks, board 1 is in play');
INSERT INTO "event_log" VALUES(1,1798212538131,'card at board 2','A phone is signed in as Kite');
INSERT INTO "event_log" VALUES(1,1798212538153,'player Kite','Board 2: the opponent is claimed to be absent');
INSERT INTO "event_log" VALUES(1,1798212538208,'clock at board 1','Round 1, board 1, Heron – Tern: 1-0');
INSERT INTO "event_log" VALUES(2,1798212540185,'arbiter 127.0.0.1','The Arena is created');
INSERT INTO "event_log" VALUES(2,1798212540204,'arbiter 127.0.0.1','4 players join');
INSERT INTO "event_log" VALUES(2,1798212540217,'arbiter 127.0.0.1','The Arena starts');
INSERT INTO "event_log" VALUES(2,1798212540230,'hall','Paired: game 1 on board 1, Heron – Kite; game 2 on board 2, Tern – Wren');
INSERT INTO "event_log" VALUES(2,1798212540749,'hall','Board 1''s clock is on game 1');
INSERT INTO "event_log" VALUES(2,1798212542277,'clock at board 1','Game 1 is in play');
INSERT INTO "event_log" VALUES(2,1798212542541,'clock at board 1','Result of game 1 on board 1, Heron – Kite: 1-0 in 14 plies, White berserk');
CREATE TABLE event_parts (
    event INTEGER NOT NULL, path TEXT NOT NULL, json TEXT NOT NULL, PRIMARY KEY (event, path)
) STRICT, WITHOUT ROWID;
INSERT INTO "event_parts" VALUES(1,'','{}');
INSERT INTO "event_parts" VALUES(1,'/abandoned','[]');
INSERT INTO "event_parts" VALUES(1,'/apart','[]');
INSERT INTO "event_parts" VALUES(1,'/by_hand','[]');
INSERT INTO "event_parts" VALUES(1,'/last_id','4');
INSERT INTO "event_parts" VALUES(1,'/numbered','false');
INSERT INTO "event_parts" VALUES(1,'/other_records','[]');
INSERT INTO "event_parts" VALUES(1,'/players','{"1":{"edited":0,"excused":[],"fixed_board":null,"id":1,"person":{"birth":"","federation":"","fide_id":"","name":"Heron","rating":2100,"sex":"","title":"FM"},"phone":null,"requested_byes":{},"withdrawn":false},"2":{"edited":0,"excused":[],"fixed_board":null,"id":2,"person":{"birth":"","federation":"","fide_id":"","name":"Kite","rating":1900,"sex":"","title":""},"phone":"11111111111111111111111111111111","requested_byes":{},"withdrawn":false},"3":{"edited":0,"excused":[],"fixed_board":null,"id":3,"person":{"birth":"","federation":"","fide_id":"","name":"Wren","rating":1800,"sex":"","title":""},"phone":null,"requested_byes":{},"withdrawn":false},"4":{"edited":0,"excused":[],"fixed_board":null,"id":4,"person":{"birth":"","federation":"","fide_id":"","name":"Tern","rating":1700,"sex":"","title":""},"phone":null,"requested_byes":{},"withdrawn":false}}');
INSERT INTO "event_parts" VALUES(1,'/renumbered','0');
INSERT INTO "event_parts" VALUES(1,'/rounds','[{"byes":{},"date":"2026-12-25","games":[{"black":4,"board":1,"changed":0,"claim":null,"decided_by":"clock","link":{"carried":{"berserk":[false,false],"plies":0},"has_gap":false,"has_had_result":true,"moved":[true,true],"on_clock":{"clock":"net:b827eb00c10c-8064","game":34006},"seen":{"berserk":[false,false],"plies":1},"verdict":{"shown":"1-0"},"white_side":null},"paired":0,"paused_with_room":false,"result":"1-0","unrated":false,"white":1},{"black":3,"board":2,"changed":0,"claim":{"by":2,"disputed":false,"rejected":false},"decided_by":null,"link":{"carried":{"berserk":[false,false],"plies":0},"has_gap":false,"has_had_result":false,"moved":[false,false],"on_clock":null,"seen":{"berserk":[false,false],"plies":0},"verdict":"open","white_side":null},"paired":0,"paused_with_room":false,"result":null,"unrated":false,"white":2}],"paused_for_ms":0,"paused_ms":null,"started_ms":1798212534037}]');
INSERT INTO "event_parts" VALUES(1,'/settings','{"arbiter":"","check_in":false,"city":"","control":"15m+10s","cut1_first":false,"default_minutes":0,"end":null,"federation":"","first_board":0,"keep_absentees":false,"name":"Winter","rounds":0,"start":"2026-12-25","system":"round-robin","tie_breaks":"","white_side":null}');
INSERT INTO "event_parts" VALUES(1,'/versions','{"current":1,"oldest":0,"schedule":0,"settings":0}');
INSERT INTO "event_parts" VALUES(2,'','{}');
INSERT INTO "event_parts" VALUES(2,'/by_hand','[]');
INSERT INTO "event_parts" VALUES(2,'/closed_boards','[]');
INSERT INTO "event_parts" VALUES(2,'/games','[{"black":2,"black_berserk":false,"board":1,"changed":0,"ended_ms":1798212542540,"given":{},"late":false,"link":{"carried":{"berserk":[false,false],"plies":0},"has_gap":false,"has_had_result":true,"moved":[true,true],"on_clock":{"clock":"net:b827eb00c10c-8064","game":34007},"seen":{"berserk":[true,false],"plies":14},"verdict":{"shown":"1-0"},"white_side":null},"move_by_ms":null,"overruled":false,"paired_ms":1798212540229,"plies":14,"result":"1-0","white":1,"white_berserk":true},{"black":3,"black_berserk":false,"board":2,"changed":0,"ended_ms":null,"given":{},"late":false,"link":{"carried":{"berserk":[false,false],"plies":0},"has_gap":false,"has_had_result":false,"moved":[false,false],"on_clock":null,"seen":{"berserk":[false,false],"plies":0},"verdict":"open","white_side":null},"move_by_ms":null,"overruled":false,"paired_ms":1798212540229,"plies":0,"result":null,"white":4,"white_berserk":false}]');
INSERT INTO "event_parts" VALUES(2,'/players','[{"edited":0,"name":"Heron","pausing":false,"phone":null,"rating":0,"since_ms":1798212542540,"status":"resting"},{"edited":0,"name":"Kite","pausing":false,"phone":null,"rating":0,"since_ms":1798212542540,"status":"resting"},{"edited":0,"name":"Wren","pausing":false,"phone":null,"rating":0,"since_ms":1798212540229,"status":"playing"},{"edited":0,"name":"Tern","pausing":false,"phone":null,"rating":0,"since_ms":1798212540229,"status":"playing"}]');
INSERT INTO "event_parts" VALUES(2,'/settings','{"back_by_itself":false,"boards":2,"control":"3m+2s","first_board":1,"first_move_seconds":60,"gather_seconds":10,"minutes":70,"name":"Friday","scoring":{"fire":"until-draw","no_berserk":false,"no_draw_streaks":false},"series":"Season","series_rules":{"aliases":{},"best":24,"points":[30,24,19,15,12,10,9,8,7,6,5,4,3,2,1]},"trial":false,"white_side":"left"}');
INSERT INTO "event_parts" VALUES(2,'/starts_ms','1798212540216');
INSERT INTO "event_parts" VALUES(2,'/stopped_ms','null');
INSERT INTO "event_parts" VALUES(2,'/versions','{"current":1,"oldest":0,"schedule":0,"settings":0}');
CREATE TABLE events (
    id INTEGER PRIMARY KEY, kind TEXT NOT NULL, opened INTEGER, name TEXT NOT NULL, checksum INTEGER NOT NULL
) STRICT;
INSERT INTO "events" VALUES(1,'event',9,'Winter',2948377584);
INSERT INTO "events" VALUES(2,'arena',16,'Friday',3394887764);
CREATE TABLE notes (name TEXT PRIMARY KEY, text TEXT NOT NULL) STRICT;
CREATE TABLE owners (board INTEGER PRIMARY KEY, event INTEGER NOT NULL) STRICT;
INSERT INTO "owners" VALUES(1,1);
INSERT INTO "owners" VALUES(2,1);
CREATE TABLE pgn_games (key TEXT PRIMARY KEY, times TEXT NOT NULL) STRICT;
INSERT INTO "pgn_games" VALUES('Heron
Tern



0','{"board":1,"game":34006,"moves":[{"by_black":false,"used_ms":1021,"remaining_ms":918979}],"counted":1,"alignment":{"placed":[0],"offset":0,"spoiled":false},"inherited":[],"behind":null,"agreed":1}');
CREATE INDEX event_log_by_event ON event_log (event);
COMMIT;
