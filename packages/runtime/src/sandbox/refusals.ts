/** How programs word what the sandbox does to them, and what the model can do about it. */
const refusals: { kind: 'network' | 'files'; sign: RegExp; advice: string }[] = [
  {
    kind: 'network',
    sign: /ENETUNREACH|EAI_AGAIN|ENOTFOUND|ECONNREFUSED|network is unreachable|connection refused|could(n't| not) (resolve|connect)|failed to connect|failure (in name resolution|resolving)|name or service not known|fetch failed/i,
    advice:
      'The sandbox has no network, not even to servers on this machine. If the command needs it, run it again with network: true, which asks the user.',
  },
  {
    kind: 'files',
    sign: /EROFS|EACCES|EPERM|EBUSY|read-only file system|permission denied|operation not permitted|resource busy/i,
    advice:
      'The sandbox may be the cause. A command can write only to the workspace and /tmp, never to .git/hooks or .git/config, and a read-only command nowhere. Credentials and sockets are hidden. If it needs more, run it again with unsandboxed: true, which asks the user.',
  },
];

/** What to tell the model about a sandboxed command that failed, or that printed a plain refusal and went on. */
export function sandboxAdvice(output: string, exitCode: number | null, network: boolean): string | undefined {
  if (exitCode === null || (exitCode === 0 && !/: read-only file system$/im.test(output))) return undefined;
  const met = refusals.filter(({ kind, sign }) => !(kind === 'network' && network) && sign.test(output));
  if (met.length > 0) return met.map(({ advice }) => advice).join(' ');
  return /ENOENT|no such file/i.test(output) && /\/(tmp|run)\/|\/\.(ssh|aws|gnupg|config)\//.test(output)
    ? "The sandbox has a /tmp and a /run of its own, and hides the user's credentials."
    : undefined;
}

/** Without this, the model would take a hidden file for an empty one. */
export function hiddenAdvice(count: number): string | undefined {
  return count > 0
    ? `Secret or protected files and folders were hidden, and read as empty: ${count}.`
    : undefined;
}

/** An overlay also refuses to rename a folder in one step, and to change a file of another user. */
export function metRefusal(output: string): boolean {
  return (
    /EXDEV|EOVERFLOW|cross-device link|value too large/i.test(output) ||
    refusals.some(({ sign }) => sign.test(output))
  );
}
