INSERT INTO server_format VALUES (1);
INSERT INTO keys VALUES ('AQ==', 'production', 'T.app', 'ann', 'Ag==', 4294967295, 'Aw==');
INSERT INTO tokens VALUES ('nonce', 'BA==', 1800000060.5);
INSERT INTO proofs VALUES (-7, 1800000180);
INSERT INTO revocations VALUES ('AQ==', 'production', 1799999000.5);
INSERT INTO risks VALUES ('AQ==', 'production', 'T.app', 3, 1799999000.5, 1799999999.5);
INSERT INTO signers VALUES ('AQ==', 'production', 'thumbprint', 'BQ==', 1799999000.5);
INSERT INTO token_keys VALUES ('production', 4, 'Bg==', 1799999000.5);
INSERT INTO allowances VALUES ('Bw==', 60, 1800000030.5);
INSERT INTO reports (environment, received, cause, host, app, version, reason, body)
  VALUES ('production', 1799999000.5, 'stale-pins', 'api.example.test', 'app', '3.0', 'why', 'e30=');
INSERT INTO report_counts VALUES ('production', 499999, 'stale-pins', 12);
INSERT INTO outcomes VALUES ('production', 499999, '/pay', 'T.app', '412', 'missing', 9);
