-- Redshift's system views.

-- Built on the catalog itself: joined back from information_schema, a look-up slows with each table of the same name.
-- Like svv_tables, it shows every user everything.
CREATE VIEW svv_columns AS
SELECT current_database()::varchar AS table_catalog, n.nspname::varchar AS table_schema, r.relname::varchar AS table_name,
  a.attname::varchar AS column_name, a.attnum::int AS ordinal_position,
  (SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef WHERE adrelid = r.oid AND adnum = a.attnum)::varchar AS column_default,
  (CASE WHEN a.attnotnull THEN 'NO' ELSE 'YES' END)::varchar AS is_nullable,
  (CASE t.typname WHEN 'varbyte' THEN 'binary varying' WHEN 'text' THEN 'character varying'
    ELSE format_type(a.atttypid, NULL) END)::varchar AS data_type,
  CASE WHEN t.typname <> 'numeric' THEN nullif(standin_size(a.atttypid, a.atttypmod), 0) END AS character_maximum_length,
  information_schema._pg_numeric_precision(a.atttypid, a.atttypmod) AS numeric_precision,
  information_schema._pg_numeric_precision_radix(a.atttypid, a.atttypmod) AS numeric_precision_radix,
  information_schema._pg_numeric_scale(a.atttypid, a.atttypmod) AS numeric_scale,
  information_schema._pg_datetime_precision(a.atttypid, a.atttypmod) AS datetime_precision,
  information_schema._pg_interval_type(a.atttypid, a.atttypmod)::varchar AS interval_type,
  NULL::varchar AS interval_precision,
  NULL::varchar AS character_set_catalog, NULL::varchar AS character_set_schema, NULL::varchar AS character_set_name,
  NULL::varchar AS collation_catalog, NULL::varchar AS collation_schema, NULL::varchar AS collation_name,
  NULL::varchar AS domain_name, col_description(r.oid, a.attnum)::varchar AS remarks
FROM pg_class r
JOIN pg_namespace n ON n.oid = r.relnamespace
JOIN pg_attribute a ON a.attrelid = r.oid
JOIN pg_type t ON t.oid = a.atttypid
WHERE r.relkind IN ('r', 'v') AND a.attnum > 0 AND NOT a.attisdropped AND NOT pg_is_other_temp_schema(n.oid);

-- Every encoding that forbids a resize shows as bytedict. The places in an interleaved sort key alternate in sign.
CREATE VIEW svv_redshift_columns AS
SELECT c.table_catalog AS database_name, c.table_schema AS schema_name, c.table_name, c.column_name, c.ordinal_position,
  c.data_type, c.column_default, c.is_nullable,
  (CASE WHEN 'RIGID_ENCODING' = ANY (t.traits) THEN 'bytedict' ELSE 'none' END)::varchar AS encoding,
  'DISTKEY' = ANY (t.traits) AS distkey,
  CASE WHEN 'INTERLEAVED' = ANY (t.traits) AND t.place % 2 = 1 THEN -t.place ELSE t.place END AS sortkey
FROM svv_columns c, LATERAL (
  SELECT coalesce(array_agg(trait), '{}') AS traits, coalesce(max(place) FILTER (WHERE trait = 'SORTKEY'), 0) AS place
  FROM standin_traits JOIN pg_class r ON r.oid = relid JOIN pg_namespace n ON n.oid = relnamespace
  WHERE nspname = c.table_schema::name AND relname = c.table_name::name AND attnum = c.ordinal_position) t;

CREATE VIEW svv_tables AS
SELECT current_database()::varchar AS table_catalog, n.nspname::varchar AS table_schema, r.relname::varchar AS table_name,
  (CASE WHEN r.oid IN (SELECT relid FROM standin_kinds WHERE kind = 'EXTERNAL') THEN 'EXTERNAL TABLE'
    WHEN r.relkind = 'v' THEN 'VIEW' WHEN r.relpersistence = 't' THEN 'LOCAL TEMPORARY' ELSE 'BASE TABLE' END)::varchar AS table_type,
  obj_description(r.oid, 'pg_class')::varchar AS remarks
FROM pg_class r
JOIN pg_namespace n ON n.oid = r.relnamespace
WHERE r.relkind IN ('r', 'v') AND NOT pg_is_other_temp_schema(n.oid);

-- Only what the user may read.
CREATE VIEW svv_all_tables AS
SELECT current_database()::varchar AS database_name, n.nspname::varchar AS schema_name, r.relname::varchar AS table_name,
  (CASE WHEN r.oid IN (SELECT relid FROM standin_kinds WHERE kind = 'EXTERNAL') THEN 'EXTERNAL TABLE'
    WHEN r.relkind = 'v' THEN 'VIEW' ELSE 'TABLE' END)::varchar AS table_type,
  array_to_string(r.relacl, '~')::varchar AS table_acl, obj_description(r.oid, 'pg_class')::varchar AS remarks
FROM pg_class r
JOIN pg_namespace n ON n.oid = r.relnamespace
WHERE r.relkind IN ('r', 'v') AND NOT pg_is_other_temp_schema(n.oid)
  AND has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(r.oid, 'SELECT');

-- Only svv_columns has the columns of late-binding views and external tables.
ALTER VIEW information_schema.columns RENAME TO standin_all_columns;
CREATE VIEW information_schema.columns AS
SELECT * FROM information_schema.standin_all_columns WHERE (table_schema, table_name) NOT IN (
  SELECT nspname, relname FROM standin_kinds JOIN pg_class r ON r.oid = relid JOIN pg_namespace n ON n.oid = relnamespace);
GRANT SELECT ON information_schema.columns TO PUBLIC;

-- As on Redshift, and on PostgreSQL before 15.
GRANT CREATE ON SCHEMA public TO PUBLIC;

-- Redshift has no CHECK constraints; the ones here are the stand-in's own.
ALTER VIEW information_schema.table_constraints RENAME TO standin_constraints;
CREATE VIEW information_schema.table_constraints AS
SELECT * FROM information_schema.standin_constraints WHERE constraint_type <> 'CHECK';

CREATE TABLE standin_load_errors (
  copy_id int, session_id int, table_id bigint, file_name text, line_number bigint, raw_line text, column_name text,
  column_type text, column_length int, raw_value text, code int, reason text,
  at timestamp DEFAULT (now() AT TIME ZONE 'UTC'));

-- Text in these two views is padded with spaces, as on Redshift.
CREATE VIEW stl_load_errors AS
SELECT 100 AS userid, 0 AS slice, table_id::int AS tbl, at AS starttime, session_id AS session, copy_id AS query,
  file_name::char(256) AS filename, line_number, column_name::char(127) AS colname, column_type::char(10) AS type,
  column_length::char(10) AS col_length, 0 AS position, raw_line::char(1024),
  raw_value::char(1024) AS raw_field_value, code AS err_code, reason::char(100) AS err_reason, 0 AS is_partial,
  0::bigint AS start_offset
FROM standin_load_errors;

CREATE VIEW sys_load_error_detail AS
SELECT 100 AS user_id, copy_id::bigint AS query_id, 0::bigint AS transaction_id, session_id,
  current_database()::char(64) AS database_name, table_id::int, at AS start_time, file_name::char(256), line_number,
  column_name::char(127), column_type::char(10), column_length::char(10), 0 AS position, code AS error_code,
  reason::char(512) AS error_message
FROM standin_load_errors;

GRANT SELECT ON svv_columns, svv_redshift_columns, svv_tables, svv_all_tables, information_schema.table_constraints,
  stl_load_errors, sys_load_error_detail TO PUBLIC;
