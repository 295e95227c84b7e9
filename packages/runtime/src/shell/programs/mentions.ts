import { type Argument, literal } from '../argument.ts';
import type { FileUse } from '../behaviour.ts';

/** Flags whose value is a path, in most programs that have them. */
const takesPath = /^(-[Co]|--?out|--(out(put)?-?(dir|file|Dir|File)?|prefix|cwd|dir|directory))(=|$)/;

/** Arguments that may be paths, also as `--file=path` or curl's `@path;type=...`. */
export function mentions(args: readonly Argument[]): FileUse[] {
  return args.flatMap((arg, at): FileUse[] => {
    const path = arg.text.replace(/^(?:-[a-z](?=@)|-{0,2}[\w-]+=)?(?:@([^;]*).*)?/s, '$1');
    if (!arg.known || path.startsWith('-')) return [];
    const isPath = takesPath.test(
      arg.text.startsWith('-') ? arg.text : (args[at - 1]?.text.replace(/.*=.*/s, '') ?? ''),
    );
    return [{ file: path === arg.text ? arg : literal(path), access: 'mention', isPath }];
  });
}

/** The sites of URLs, and of `user@host` and `host:path` as ssh and git take them. */
export function hostsIn(args: readonly Argument[]): string[] {
  return args.flatMap(({ start }) => {
    const text = start.replace(/^--[\w-]+=/, '');
    if (/^[\w+]+:\/\//.test(text)) return URL.parse(text)?.hostname || [];
    const [, afterUser, beforePath] = /^[\w.-]+@([\w.-]+)(?::|$)|^([\w-]+\.[\w.-]+):/.exec(text) ?? [];
    return afterUser ?? beforePath ?? [];
  });
}
