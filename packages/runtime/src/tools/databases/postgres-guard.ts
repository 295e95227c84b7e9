import { readOnlyError, withoutLeadingFiller } from './statement.ts';

/** Functions that a read-only transaction does not stop, as patterns of their names. */
const unsafeFunctions = {
  /** These act outside the transaction, and need no more than an ordinary login or a replication role. */
  lasting: String.raw`pg_(terminate|cancel)_backend pg_logical_emit_message pg_logical_slot_get_\w+
    pg_(create|copy|drop)_\w*replication_slot pg_replication_slot_advance pg_stat_\w*reset\w* lo_export pg_file_\w+ dblink\w*`,
  /** These take back a role that was given up, or run a statement that is built from text and cannot be read here. */
  indirect: String.raw`set_config query_to_xml\w* ts_stat ts_rewrite crosstab\d? connectby xpath_table`,
};

const names = Object.values(unsafeFunctions).flatMap((list) => list.split(/\s+/));
/** `U&"…"` can spell any name with escapes. */
const unsafeName = new RegExp(String.raw`\b(?:${names.join('|')})\b|\bu&"`, 'i');

/** It goes by the bare text, since a lexer that differed from the server's would be a way round it. */
export function assertNoUnsafeFunction(sql: string): void {
  const found = unsafeName.exec(sql)?.[0];
  if (found) throw readOnlyError(`Leave out ${found}, even in a string or a comment.`);
}

/** Views of the server itself, which the role that reads tables would see with their details blanked. */
const aboutServer = /^show\b|\bpg_(stat_\w+|settings)\b/i;

/**
 * Starts a read-only transaction for a statement. In it a superuser becomes a role that may only look. It keeps its
 * schemas, and a policy that would now hide rows from it is an error instead.
 */
export function beginReading(sql: string): string {
  const role = aboutServer.test(withoutLeadingFiller(sql)) ? 'pg_monitor' : 'pg_read_all_data';
  const schemas = "select string_agg(quote_ident(name), ',') from unnest(current_schemas(false)) name";
  return `begin read only;
    select set_config('search_path', coalesce((${schemas}), ''), true), set_config('row_security', 'off', true),
      set_config('role', '${role}', true)
    where current_setting('is_superuser') = 'on';`;
}
