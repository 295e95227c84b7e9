import { constants } from 'node:sqlite';

const { SQLITE_ATTACH, SQLITE_DELETE, SQLITE_INSERT, SQLITE_PRAGMA, SQLITE_UPDATE } = constants;

const readingActions = [
  constants.SQLITE_SELECT,
  constants.SQLITE_READ,
  constants.SQLITE_FUNCTION,
  constants.SQLITE_RECURSIVE,
];

/** Pragmas whose argument, if any, names what to look at. */
const inspectingPragmas =
  `table_info table_xinfo table_list index_list index_info index_xinfo foreign_key_list
  foreign_key_check integrity_check quick_check`.split(/\s+/);

/** Pragmas that read as long as they are given no value. */
const reportingPragmas = `application_id auto_vacuum cache_size collation_list compile_options data_version
  database_list encoding foreign_keys freelist_count function_list journal_mode max_page_count module_list
  page_count page_size pragma_list query_only schema_version synchronous user_version`.split(/\s+/);

/**
 * Opening a virtual table, such as an R*Tree, prepares writes to these without running them. The file is
 * opened read-only as well, so none can run.
 */
const virtualTableInternals = /^sqlite_master$|_(node|rowid|parent)$/;

type Authorizer = (action: number, first: string | null, second: string | null) => boolean;

export function authorizer(writable: boolean): Authorizer {
  return (action, first, second) => {
    if (action === SQLITE_PRAGMA) {
      const name = first?.toLowerCase() ?? '';
      return inspectingPragmas.includes(name) || (second === null && reportingPragmas.includes(name));
    }
    // VACUUM INTO attaches its target; a plain VACUUM attaches a nameless temporary file.
    if (action === SQLITE_ATTACH) return writable && first === '';
    if (writable || readingActions.includes(action)) return true;
    return (
      [SQLITE_INSERT, SQLITE_UPDATE, SQLITE_DELETE].includes(action) &&
      virtualTableInternals.test(first ?? '')
    );
  };
}
