CREATE TABLE public.allowances (
    bucket text NOT NULL,
    used bigint NOT NULL,
    expiry double precision NOT NULL
);
CREATE TABLE public.keys (
    id text NOT NULL,
    environment text NOT NULL,
    app_id text NOT NULL,
    account text NOT NULL,
    public_key text NOT NULL,
    counter bigint NOT NULL,
    receipt text NOT NULL
);
CREATE TABLE public.outcomes (
    environment text NOT NULL,
    hour bigint NOT NULL,
    route text NOT NULL,
    app text NOT NULL,
    version text NOT NULL,
    reason text NOT NULL,
    count bigint NOT NULL
);
CREATE TABLE public.proofs (
    id bigint NOT NULL,
    expiry bigint NOT NULL
);
CREATE TABLE public.report_counts (
    environment text NOT NULL,
    hour bigint NOT NULL,
    cause text NOT NULL,
    count bigint NOT NULL
);
CREATE TABLE public.reports (
    id bigint NOT NULL,
    environment text NOT NULL,
    received double precision NOT NULL,
    cause text NOT NULL,
    host text NOT NULL,
    app text NOT NULL,
    version text NOT NULL,
    reason text NOT NULL,
    body text NOT NULL
);
ALTER TABLE public.reports ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.reports_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.revocations (
    key_id text NOT NULL,
    environment text NOT NULL,
    "time" double precision NOT NULL
);
CREATE TABLE public.risks (
    key_id text NOT NULL,
    environment text NOT NULL,
    app_id text NOT NULL,
    metric bigint,
    last_used double precision NOT NULL,
    next_refresh double precision
);
CREATE TABLE public.server_format (
    version bigint NOT NULL
);
CREATE TABLE public.signers (
    key_id text NOT NULL,
    environment text NOT NULL,
    thumbprint text NOT NULL,
    public_key text NOT NULL,
    registered double precision NOT NULL
);
CREATE TABLE public.token_keys (
    environment text NOT NULL,
    generation bigint NOT NULL,
    private_key text NOT NULL,
    starts double precision NOT NULL
);
CREATE TABLE public.tokens (
    kind text NOT NULL,
    token text NOT NULL,
    expiry double precision NOT NULL
);
ALTER TABLE ONLY public.allowances
    ADD CONSTRAINT allowances_pkey PRIMARY KEY (bucket);
ALTER TABLE ONLY public.keys
    ADD CONSTRAINT keys_pkey PRIMARY KEY (id, environment);
ALTER TABLE ONLY public.outcomes
    ADD CONSTRAINT outcomes_pkey PRIMARY KEY (environment, hour, route, app, version, reason);
ALTER TABLE ONLY public.proofs
    ADD CONSTRAINT proofs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.report_counts
    ADD CONSTRAINT report_counts_pkey PRIMARY KEY (environment, hour, cause);
ALTER TABLE ONLY public.reports
    ADD CONSTRAINT reports_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.revocations
    ADD CONSTRAINT revocations_pkey PRIMARY KEY (key_id, environment);
ALTER TABLE ONLY public.risks
    ADD CONSTRAINT risks_pkey PRIMARY KEY (key_id, environment);
ALTER TABLE ONLY public.signers
    ADD CONSTRAINT signers_pkey PRIMARY KEY (key_id, environment);
ALTER TABLE ONLY public.token_keys
    ADD CONSTRAINT token_keys_pkey PRIMARY KEY (environment, generation);
ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (kind, token);
CREATE INDEX keys_by_account ON public.keys USING btree (account);
CREATE INDEX reports_by_environment ON public.reports USING btree (environment, id);
CREATE INDEX risks_by_refresh ON public.risks USING btree (environment, app_id, next_refresh);
CREATE INDEX signers_by_thumbprint ON public.signers USING btree (thumbprint);
CREATE INDEX tokens_by_expiry ON public.tokens USING btree (expiry);
