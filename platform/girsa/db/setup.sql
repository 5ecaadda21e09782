-- Prepares a database for Girsa. Run it once, as a superuser, while connected to that database.
BEGIN;
CREATE EXTENSION IF NOT EXISTS pg_trgm;
CREATE EXTENSION IF NOT EXISTS vector;

-- Users' SQL runs on a login of its own, since SET ROLE can be undone.
DO $$ BEGIN CREATE ROLE {reader}; EXCEPTION WHEN duplicate_object THEN NULL; END $$;
ALTER ROLE {reader} LOGIN PASSWORD {password};
ALTER ROLE {reader} SET default_transaction_read_only = on;
ALTER ROLE {reader} SET temp_file_limit = '8GB';
GRANT CONNECT ON DATABASE {database} TO {reader};
REVOKE CREATE ON SCHEMA public FROM PUBLIC;
REVOKE TEMPORARY ON DATABASE {database} FROM PUBLIC;
GRANT CREATE, TEMPORARY ON DATABASE {database} TO {owner};
GRANT CREATE ON SCHEMA public TO {owner};

-- A login that can only SELECT could still take locks, write large objects and end other readers' queries.
DO $$
DECLARE routine regprocedure;
BEGIN
    FOR routine IN
        SELECT oid FROM pg_proc
        WHERE pronamespace = 'pg_catalog'::regnamespace AND proname ~ (
            '^(pg_(try_)?advisory_.*|lo_(creat|create|from_bytea|put)|pg_logical_emit_message'
            '|pg_(cancel|terminate)_backend)$')
    LOOP
        EXECUTE format('REVOKE EXECUTE ON FUNCTION %s FROM PUBLIC', routine);
        EXECUTE format('GRANT EXECUTE ON FUNCTION %s TO %I', routine, {owner_name});
    END LOOP;
END $$;

CREATE SCHEMA IF NOT EXISTS private AUTHORIZATION {owner};
DROP TABLE IF EXISTS private.reader;
CREATE TABLE private.reader AS SELECT {reader_name}::text AS name, {password}::text AS password;
ALTER TABLE private.reader OWNER TO {owner};
COMMIT;
