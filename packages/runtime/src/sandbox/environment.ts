import { delimiter, isAbsolute } from 'node:path';

const secretNames = [
  /SECRET|TOKEN(?!IZER)|PASSWORD|PASSWD|PASSPHRASE|CREDENTIAL|APIKEY|COOKIE|WEBHOOK|CONNECTION_?STRING/i,
  /(^|_)(KEYS?|PASS|PAT|AUTH|AUTHORIZATION|BEARER|JWT|DSN|SALT|CREDS|HEADERS)(_|$)|_PWD$/i,
  /^(COUNTERSIGN|OP_SESSION|BW_SESSION)(_|$)/i,
  // These carry CI's tokens, and Git fails if only some of them are there.
  /^GIT_CONFIG_(COUNT|VALUE_\d+|PARAMETERS)$/,
];

const secretValues = [
  /:\/\/[^\s/:@]*:[^\s/@]+@/,
  /\b(password|pwd|token|secret|api_?key)=[^\s;&]/i,
  /-----BEGIN [A-Z ]*PRIVATE KEY/,
  /\b(sk-|[sr]k_live_|gh[opsur]_|github_pat_|glpat-|xox[abprs]-|AKIA|AIza|hf_)[\w-]{16}/,
  /\beyJ[\w-]{8,}\.eyJ/,
];

/** With these, Bash or a search would do something other than the command that was judged. */
const changesMeaning =
  /^(BASH_\w+|BASH_FUNC_.*|BASHOPTS|SHELLOPTS|ENV|CDPATH|GLOBIGNORE|EXECIGNORE|IFS|PS4|POSIXLY_CORRECT|TMOUT|PWD|OLDPWD|RIPGREP_CONFIG_PATH|GREP_OPTIONS)$/;

/** Nobody is there to page, edit or type a password. */
const unattended = {
  TERM: 'dumb',
  NO_COLOR: '1',
  PAGER: 'cat',
  GIT_PAGER: 'cat',
  MANPAGER: 'cat',
  GH_PAGER: 'cat',
  AWS_PAGER: '',
  EDITOR: 'false',
  VISUAL: 'false',
  GIT_EDITOR: 'true',
  GIT_TERMINAL_PROMPT: '0',
  GCM_INTERACTIVE: 'never',
  GH_PROMPT_DISABLED: '1',
  SSH_ASKPASS_REQUIRE: 'never',
  DEBIAN_FRONTEND: 'noninteractive',
  PIP_NO_INPUT: '1',
  PYTHONUNBUFFERED: '1',
};

function looksSecret(name: string, value: string): boolean {
  return secretNames.some((sign) => sign.test(name)) || secretValues.some((sign) => sign.test(value));
}

/** The environment of a command: the host's, without its secrets and without what changes Bash's reading. */
export function commandEnvironment(
  host: NodeJS.ProcessEnv,
  passed: readonly string[],
): Record<string, string> {
  const environment: Record<string, string> = {};
  for (const [name, value = ''] of Object.entries(host)) {
    if (changesMeaning.test(name) || (looksSecret(name, value) && !passed.includes(name))) continue;
    // With a relative folder on the path, a rule for `git` would run a file of that name in the workspace.
    environment[name] = /^path$/i.test(name)
      ? value.split(delimiter).filter(isAbsolute).join(delimiter)
      : value;
  }
  return { ...environment, ...unattended };
}
