PRAGMA application_id = 1886871924;
PRAGMA user_version = 1;
CREATE TABLE keys (id TEXT NOT NULL, environment TEXT NOT NULL, app_id TEXT NOT NULL, account TEXT NOT NULL,
  public_key TEXT NOT NULL, counter INTEGER NOT NULL, receipt TEXT NOT NULL, PRIMARY KEY (id, environment));
CREATE INDEX keys_by_account ON keys (account);
CREATE TABLE tokens (kind TEXT NOT NULL, token TEXT NOT NULL, expiry REAL NOT NULL, PRIMARY KEY (kind, token));
CREATE INDEX tokens_by_expiry ON tokens (expiry);
CREATE TABLE server_format (version BIGINT NOT NULL);
CREATE TABLE proofs (id INTEGER PRIMARY KEY, expiry BIGINT NOT NULL);
CREATE TABLE revocations (key_id TEXT NOT NULL, environment TEXT NOT NULL, time DOUBLE PRECISION NOT NULL,
  PRIMARY KEY (key_id, environment));
CREATE TABLE risks (key_id TEXT NOT NULL, environment TEXT NOT NULL, app_id TEXT NOT NULL, metric BIGINT,
  last_used DOUBLE PRECISION NOT NULL, next_refresh DOUBLE PRECISION, PRIMARY KEY (key_id, environment));
CREATE INDEX risks_by_refresh ON risks (environment, app_id, next_refresh);
CREATE TABLE signers (key_id TEXT NOT NULL, environment TEXT NOT NULL, thumbprint TEXT NOT NULL,
  public_key TEXT NOT NULL, registered DOUBLE PRECISION NOT NULL, PRIMARY KEY (key_id, environment));
CREATE INDEX signers_by_thumbprint ON signers (thumbprint);
CREATE TABLE token_keys (environment TEXT NOT NULL, generation BIGINT NOT NULL, private_key TEXT NOT NULL,
  starts DOUBLE PRECISION NOT NULL, PRIMARY KEY (environment, generation));
CREATE TABLE allowances (bucket TEXT PRIMARY KEY, used BIGINT NOT NULL, expiry DOUBLE PRECISION NOT NULL);
CREATE TABLE reports (id INTEGER PRIMARY KEY, environment TEXT NOT NULL,
  received DOUBLE PRECISION NOT NULL, cause TEXT NOT NULL, host TEXT NOT NULL, app TEXT NOT NULL,
  version TEXT NOT NULL, reason TEXT NOT NULL, body TEXT NOT NULL);
CREATE INDEX reports_by_environment ON reports (environment, id);
CREATE TABLE report_counts (environment TEXT NOT NULL, hour BIGINT NOT NULL, cause TEXT NOT NULL,
  count BIGINT NOT NULL, PRIMARY KEY (environment, hour, cause));
CREATE TABLE outcomes (environment TEXT NOT NULL, hour BIGINT NOT NULL, route TEXT NOT NULL, app TEXT NOT NULL,
  version TEXT NOT NULL, reason TEXT NOT NULL, count BIGINT NOT NULL,
  PRIMARY KEY (environment, hour, route, app, version, reason));
