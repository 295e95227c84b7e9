import { type Argument, literal } from './argument.ts';
import { type Behaviour, listOf } from './behaviour.ts';

/** Variables that change how a program reports, and never which code it runs. */
const harmless = new Set(
  listOf(`CI NODE_ENV NO_COLOR FORCE_COLOR CLICOLOR CLICOLOR_FORCE COLORTERM TERM COLUMNS LINES LANG LANGUAGE LC_ALL
    LC_COLLATE LC_CTYPE LC_MESSAGES LC_NUMERIC LC_TIME TZ DEBUG NODE_NO_WARNINGS RUST_BACKTRACE RUST_LOG
    CARGO_TERM_COLOR PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE PYTHONHASHSEED PYTHONIOENCODING GIT_TERMINAL_PROMPT`),
);
const harmlessValue = /^((GIT_)?PAGER=(cat)?|IFS=[\s,:;|]*)$/;

/** Variables whose value is run as a command, is expanded as code, or changes which file a word names. */
const holdsCommand = /^((GIT_)?(PAGER|EDITOR)|VISUAL|GIT_(SSH_COMMAND|EXTERNAL_DIFF|SEQUENCE_EDITOR))$/;
const holdsCode = /^(BASH\w*|ENV|PS[0-4]|PROMPT_COMMAND|SHELLOPTS|S?RANDOM|OPTIND|HISTCMD|GIT_CONFIG\w*)$/;
const movesFiles =
  /^(HOME|CDPATH|GLOBIGNORE|IFS|PWD|OLDPWD|POSIXLY_CORRECT|RIPGREP_CONFIG_PATH|GIT_(DIR|WORK_TREE|INDEX_FILE))$/;

export const isAssignment = ({ start }: Argument): boolean => /^[a-z_]\w*\+?=/i.test(start);

export const nameOf = ({ start }: Argument): string => start.slice(0, start.search(/\W|$/));

/** Whether allow rules look through `NAME=value` before a command. */
export function isHarmless(assignment: Argument): boolean {
  return harmless.has(nameOf(assignment)) || (assignment.known && harmlessValue.test(assignment.text));
}

/** Bash itself obeys these, or they may have been exported by the runtime, a sandbox or a sourced script. */
const reserved = [
  /^(SHELL|EXECIGNORE|GLOBSORT|TEXTDOMAIN\w*|TMOUT|HIST\w*|TE?MP(DIR)?|VIRTUAL_ENV)$/,
  /^(LD_|DYLD_|NODE_|PYTHON|RUBY|PERL|GIT_|GH_|GCM_|SSH_|PIP_|DEBIAN_|npm_)/,
  /(PATH|HOME|OPTS|OPTIONS|FLAGS|PAGER|CACHE|CACHE_DIR|PROXY|_proxy)$/,
  holdsCommand,
  holdsCode,
  movesFiles,
];

/** Whether no program has this variable in its environment when a script starts. Bash resets `_` all the time. */
export function isScriptVariable(name: string): boolean {
  if (!/^\w+$/.test(name) || reserved.some((names) => names.test(name))) return false;
  return name === '_' || !Object.hasOwn(process.env, name);
}

/** What setting a variable can lead to, besides what the command itself does. */
export function behaviourOfAssignment(assignment: Argument): Behaviour {
  const name = nameOf(assignment);
  if (isHarmless(assignment)) return {};
  if (holdsCode.test(name)) return { unknown: 'program' };
  if (movesFiles.test(name)) return { unknown: 'file' };
  const value = assignment.known ? literal(assignment.text.slice(name.length + 1)) : assignment;
  return holdsCommand.test(name) ? { scripts: [value] } : {};
}
