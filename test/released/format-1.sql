-- The store of a runtime 0.1.0 that was killed after a checkpoint, an edit allowed with a rule, and a question.
BEGIN TRANSACTION;
CREATE TABLE audit (
      seq INTEGER PRIMARY KEY, time INTEGER NOT NULL, kind TEXT NOT NULL, session_id TEXT NOT NULL,
      owner TEXT NOT NULL, workspace TEXT NOT NULL, call_id TEXT, tool TEXT, summary TEXT NOT NULL, digest TEXT,
      verdict TEXT, would_have_been TEXT, actor TEXT, rule TEXT, reason TEXT, outcome TEXT, hash TEXT NOT NULL);
INSERT INTO "audit" VALUES(1,1799218845851,'decision','main','local','/tmp/project','checkpoint','create_checkpoint','Create the checkpoint Start','5c3f37d22394ff2947c4dcc4fd6e0538578e4ee7b4e64c436bc0a6782f4d8aea','allow',NULL,NULL,NULL,'It only looks.','done','afcaeca0605f3094321e4bd59516b8adf15b05df2993af670928ad612bcd073b');
INSERT INTO "audit" VALUES(2,1799218846358,'decision','main','local','/tmp/project','edit','edit_file','Edit a.txt','aade28e6afafbe7f43ab8ef9a4eeaeb392729b20e95808512cc0c3875baa0ab7','allow',NULL,'local',NULL,NULL,NULL,'0c83cb1a347f293518bdf219b688d9a6b4b2817269eb009179f2cdf8704deb01');
INSERT INTO "audit" VALUES(3,1799218846358,'rule','main','local','/tmp/project',NULL,NULL,'Add a rule (workspace)',NULL,NULL,NULL,'local','{"action":"allow","path":"**","access":"write"}',NULL,NULL,'de3f9b8bbfcc37c48f6c6a03fd8e77baa9d93209cfa18d1d7f9a64c89f4d2ea6');
INSERT INTO "audit" VALUES(4,1799218846383,'outcome','main','local','/tmp/project','edit','edit_file','Edit a.txt','aade28e6afafbe7f43ab8ef9a4eeaeb392729b20e95808512cc0c3875baa0ab7','allow',NULL,'local',NULL,NULL,'done','c5177d251aa4155e4f3f8ba86084116a4683f28aa035164cf43e3d9414b8014d');
CREATE TABLE calls (
      session_id TEXT NOT NULL, id TEXT NOT NULL, position INTEGER NOT NULL, idempotency_key TEXT,
      status TEXT NOT NULL, revision INTEGER NOT NULL, holder TEXT, expires_at INTEGER,
      hidden INTEGER NOT NULL DEFAULT 0, ledger TEXT NOT NULL, view TEXT NOT NULL, whole TEXT,
      PRIMARY KEY (id, session_id));
INSERT INTO "calls" VALUES('main','checkpoint',1799218845835490,NULL,'done',71740875148131,NULL,NULL,0,'{"requestHash":"create_checkpoint 65cd23a6ae3da9ec07bc3c5d5f6c98c69a60e6f86c83748e1f0539004cca12bd","inputHash":"65cd23a6ae3da9ec07bc3c5d5f6c98c69a60e6f86c83748e1f0539004cca12bd","inputBytes":17,"version":"1","startedAt":1799218845845}','{"id":"checkpoint","sessionId":"main","tool":"create_checkpoint","input":{"label":"Start"},"status":"done","position":1799218845835490,"createdAt":1799218845835,"digest":"5c3f37d22394ff2947c4dcc4fd6e0538578e4ee7b4e64c436bc0a6782f4d8aea","summary":"Create the checkpoint Start","phrase":{"key":"checkpoint.create","values":{"label":"Start"}},"effects":[{"kind":"custom","name":"create_checkpoint","sideEffect":"none"}],"risk":"low","decision":{"verdict":"allow","because":{"step":7,"text":"It only looks.","phrase":{"key":"because.looks","values":{"name":"create_checkpoint"}}},"at":1799218845846},"result":{"status":"done","text":"Created the checkpoint \"Start\".","data":{"id":"2251c4d0-2b84-47b5-9d7b-44bff43bff24","label":"Start","kind":"manual","position":1799218845846490,"createdAt":1799218845846},"receipt":{"id":"d1c026f6-8c84-485e-92da-f745b568f689","callId":"checkpoint","tool":"create_checkpoint","version":"1","digest":"5c3f37d22394ff2947c4dcc4fd6e0538578e4ee7b4e64c436bc0a6782f4d8aea","status":"done","startedAt":1799218845845,"endedAt":1799218845849}}}',NULL);
INSERT INTO "calls" VALUES('main','edit',1799218845853490,NULL,'done',198372167600784,NULL,NULL,0,'{"requestHash":"edit_file 8a570d35a3c2601c2573b73b16d513b2009b4216b75fbe53e7370431632ae55d","inputHash":"8a570d35a3c2601c2573b73b16d513b2009b4216b75fbe53e7370431632ae55d","inputBytes":54,"version":"1","questions":1,"amendments":{},"startedAt":1799218846366,"changes":[{"path":"/tmp/project/a.txt","realPath":"/tmp/project/a.txt","before":{"hash":"01d09d19c2139a46aebfb577780d123d7396e97201bc7ead210a2ebff8239dee","mode":33188},"after":{"hash":"7aa7a5359173d05b63cfd682e3c38487f3cb4f7f1d60659fe59fab1505977d4c","mode":33188}}]}','{"id":"edit","sessionId":"main","tool":"edit_file","input":{"path":"a.txt","old_string":"old","new_string":"new"},"status":"done","position":1799218845853490,"createdAt":1799218845853,"digest":"aade28e6afafbe7f43ab8ef9a4eeaeb392729b20e95808512cc0c3875baa0ab7","summary":"Edit a.txt","phrase":{"key":"file.edit","values":{"path":"a.txt"}},"effects":[{"kind":"write","path":"/tmp/project/a.txt","realPath":"/tmp/project/a.txt"},{"kind":"read","path":"/tmp/project/a.txt","realPath":"/tmp/project/a.txt"}],"preview":{"kind":"diff","files":[{"path":"a.txt","status":"modified","before":"01d09d19c2139a46aebfb577780d123d7396e97201bc7ead210a2ebff8239dee","after":"7aa7a5359173d05b63cfd682e3c38487f3cb4f7f1d60659fe59fab1505977d4c","binary":false,"added":1,"removed":1,"hunks":[{"oldStart":1,"oldLines":1,"newStart":1,"newLines":1}]}]},"risk":"medium","decision":{"verdict":"allow","by":{"id":"local"},"remember":{"scope":"workspace","match":"similar"},"at":1799218846357},"undo":"available","result":{"status":"done","text":"Edited a.txt.","data":{"files":[{"path":"a.txt","status":"modified"}]},"receipt":{"id":"665acdfa-e901-447a-966c-2eccfcf8519e","callId":"edit","tool":"edit_file","version":"1","digest":"aade28e6afafbe7f43ab8ef9a4eeaeb392729b20e95808512cc0c3875baa0ab7","status":"done","startedAt":1799218846366,"endedAt":1799218846383}}}',NULL);
INSERT INTO "calls" VALUES('main','waiting',1799218846392490,NULL,'waiting',180956718134290,'184f9e85-1db2-44b6-bc6c-29e2fea06abf',NULL,0,'{"requestHash":"probe 2bfd14f43d17fc7cea24e0917a8879b4b2f880b8baeec1b9d90fbaad655e71bd","inputHash":"2bfd14f43d17fc7cea24e0917a8879b4b2f880b8baeec1b9d90fbaad655e71bd","inputBytes":7,"version":"1","questions":1,"amendments":{}}','{"id":"waiting","sessionId":"main","tool":"probe","input":{"n":1},"status":"waiting","position":1799218846392490,"createdAt":1799218846392,"digest":"e247c938860eae10631e39000499137561c58dbe6522c82b1e2e7d64be4b0807","summary":"Use probe","phrase":{"key":"tool.use","values":{"tool":"probe"}},"effects":[{"kind":"custom","name":"probe","sideEffect":"external"}],"preview":{"kind":"fields","fields":{"n":1}},"risk":"medium","approval":{"id":"waiting#1","because":{"step":8,"text":"No rule allows the action “probe”.","phrase":{"key":"because.custom","values":{"name":"probe"}}},"choices":[{"decision":"allow"},{"decision":"allow","remember":{"scope":"session","match":"similar"},"rules":[{"action":"allow","tool":"probe"}]},{"decision":"allow","remember":{"scope":"workspace","match":"similar"},"rules":[{"action":"allow","tool":"probe"}]},{"decision":"allow","remember":{"scope":"always","match":"similar"},"rules":[{"action":"allow","tool":"probe"}]},{"decision":"allow","remember":{"scope":"session","match":"tool"},"rules":[{"action":"allow","tool":"probe"}]},{"decision":"allow","remember":{"scope":"workspace","match":"tool"},"rules":[{"action":"allow","tool":"probe"}]},{"decision":"allow","remember":{"scope":"always","match":"tool"},"rules":[{"action":"allow","tool":"probe"}]},{"decision":"allow","remember":{"scope":"session","match":"everything"},"confirm":true},{"decision":"deny"},{"decision":"deny","stop":true},{"decision":"deny","remember":{"scope":"session","match":"similar"},"rules":[{"action":"deny","tool":"probe"}]}],"accepts":{"reason":true,"hunks":false,"input":true,"trial":false},"askedAt":1799218846393}}',NULL);
CREATE TABLE checkpoints (
      session_id TEXT NOT NULL, id TEXT NOT NULL, position INTEGER NOT NULL, checkpoint TEXT NOT NULL,
      PRIMARY KEY (session_id, id));
INSERT INTO "checkpoints" VALUES('main','2251c4d0-2b84-47b5-9d7b-44bff43bff24',1799218845846490,'{"id":"2251c4d0-2b84-47b5-9d7b-44bff43bff24","label":"Start","kind":"manual","position":1799218845846490,"createdAt":1799218845846}');
CREATE TABLE content_uses (
      hash TEXT NOT NULL, session_id TEXT NOT NULL, time INTEGER NOT NULL, PRIMARY KEY (hash, session_id));
INSERT INTO "content_uses" VALUES('01d09d19c2139a46aebfb577780d123d7396e97201bc7ead210a2ebff8239dee','main',1799218846366);
INSERT INTO "content_uses" VALUES('7aa7a5359173d05b63cfd682e3c38487f3cb4f7f1d60659fe59fab1505977d4c','main',1799218846366);
CREATE TABLE contents (
      hash TEXT PRIMARY KEY, base TEXT, depth INTEGER NOT NULL, same_start INTEGER NOT NULL,
      same_end INTEGER NOT NULL, bytes BLOB NOT NULL);
INSERT INTO "contents" VALUES('01d09d19c2139a46aebfb577780d123d7396e97201bc7ead210a2ebff8239dee',NULL,0,0,0,X'6F6C640A');
INSERT INTO "contents" VALUES('7aa7a5359173d05b63cfd682e3c38487f3cb4f7f1d60659fe59fab1505977d4c',NULL,0,0,0,X'6E65770A');
CREATE TABLE events (
      seq INTEGER PRIMARY KEY, time INTEGER NOT NULL, scope TEXT NOT NULL, event TEXT, session_id TEXT,
      call_id TEXT);
INSERT INTO "events" VALUES(1,1799218845820,'runtime','{"type":"state","key":"hostMode","value":"default","seq":1}',NULL,NULL);
INSERT INTO "events" VALUES(2,1799218845828,'session:main','{"type":"state","key":"createdAt","value":1799218845828,"seq":2}',NULL,NULL);
INSERT INTO "events" VALUES(3,1799218845851,'session:main',NULL,'main','checkpoint');
INSERT INTO "events" VALUES(4,1799218845870,'session:main',NULL,'main','edit');
INSERT INTO "events" VALUES(5,1799218846358,'session:main',NULL,'main','edit');
INSERT INTO "events" VALUES(6,1799218846358,'workspace:["local","/tmp/project"]','{"type":"rules","added":[{"id":"913a56f5d3c29614e986","rule":{"action":"allow","path":"**","access":"write"},"source":"workspace","by":"local","createdAt":1799218846358}],"removed":[],"seq":6}',NULL,NULL);
INSERT INTO "events" VALUES(7,1799218846366,'session:main',NULL,'main','edit');
INSERT INTO "events" VALUES(8,1799218846383,'session:main',NULL,'main','edit');
INSERT INTO "events" VALUES(9,1799218846394,'session:main',NULL,'main','waiting');
CREATE TABLE head (event_seq INTEGER NOT NULL, audit_seq INTEGER NOT NULL, audit_hash TEXT NOT NULL);
INSERT INTO "head" VALUES(9,4,'c5177d251aa4155e4f3f8ba86084116a4683f28aa035164cf43e3d9414b8014d');
CREATE TABLE inputs (
      session_id TEXT NOT NULL, call_id TEXT NOT NULL, position INTEGER NOT NULL, hash TEXT NOT NULL,
      input TEXT NOT NULL, PRIMARY KEY (session_id, call_id));
CREATE TABLE journal (
      session_id TEXT NOT NULL, position INTEGER NOT NULL, call_id TEXT, entry TEXT NOT NULL,
      PRIMARY KEY (session_id, position));
INSERT INTO "journal" VALUES('main',1799218846366490,'edit','{"changes":[{"path":"/tmp/project/a.txt","before":{"hash":"01d09d19c2139a46aebfb577780d123d7396e97201bc7ead210a2ebff8239dee","mode":33188},"after":{"hash":"7aa7a5359173d05b63cfd682e3c38487f3cb4f7f1d60659fe59fab1505977d4c","mode":33188}}]}');
CREATE TABLE leases (holder TEXT PRIMARY KEY, machine TEXT NOT NULL, pid INTEGER NOT NULL, until INTEGER NOT NULL);
CREATE TABLE messages (
      session_id TEXT NOT NULL, id TEXT NOT NULL, position INTEGER NOT NULL, internal INTEGER NOT NULL,
      hidden INTEGER NOT NULL DEFAULT 0, message TEXT NOT NULL, data TEXT, PRIMARY KEY (session_id, id));
CREATE TABLE migrations (number INTEGER PRIMARY KEY);
INSERT INTO "migrations" VALUES(1);
CREATE TABLE notes (scope TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (scope, key));
CREATE TABLE rules (scope TEXT NOT NULL, id TEXT NOT NULL, rule TEXT NOT NULL, PRIMARY KEY (scope, id));
INSERT INTO "rules" VALUES('workspace:["local","/tmp/project"]','913a56f5d3c29614e986','{"id":"913a56f5d3c29614e986","rule":{"action":"allow","path":"**","access":"write"},"source":"workspace","by":"local","createdAt":1799218846358}');
CREATE TABLE sessions (
      id TEXT PRIMARY KEY, owner TEXT NOT NULL, workspace TEXT NOT NULL, created_at INTEGER NOT NULL,
      named_workspace INTEGER NOT NULL, audit_seq INTEGER NOT NULL);
INSERT INTO "sessions" VALUES('main','local','/tmp/project',1799218845828,0,0);
CREATE TABLE state (scope TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (scope, key));
INSERT INTO "state" VALUES('runtime','hostMode','"default"');
INSERT INTO "state" VALUES('session:main','createdAt','1799218845828');
CREATE INDEX sessions_by_owner ON sessions (owner, created_at);
CREATE INDEX calls_in_order ON calls (session_id, hidden, position);
CREATE INDEX calls_open ON calls (session_id, position, status) WHERE holder IS NOT NULL;
CREATE INDEX calls_under_way ON calls (holder) WHERE holder IS NOT NULL AND status <> 'waiting';
CREATE INDEX calls_expiring ON calls (expires_at) WHERE expires_at IS NOT NULL;
CREATE UNIQUE INDEX calls_by_key ON calls (session_id, idempotency_key) WHERE idempotency_key IS NOT NULL;
CREATE INDEX messages_in_order ON messages (session_id, position);
CREATE INDEX audit_by_owner ON audit (owner, seq);
CREATE INDEX checkpoints_in_order ON checkpoints (session_id, position);
CREATE INDEX journal_by_call ON journal (session_id, call_id);
COMMIT;
