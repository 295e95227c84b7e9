import { posix } from 'node:path';
import type { EffectOf } from '@countersign/protocol';
import { isInside } from '../workspace/paths.ts';
import { aliasesOf } from './aliases.ts';
import { type Argument, literal, outlineOf, supplied, wordsOf } from './argument.ts';
import type { Behaviour, Found } from './behaviour.ts';
import { addFileUse } from './file-effects.ts';
import { canEnter, expandGlob, repositoryOf } from './file-system.ts';
import { changingFolder, entering, type Flow, staying } from './folders.ts';
import { limits, TooLarge } from './limits.ts';
import { behaviourOf } from './programs/index.ts';
import type { Variables } from './script-variables.ts';
import type { Changed, Folders, Step, Surroundings } from './step.ts';
import { addTracked } from './tracked-files.ts';
import { behaviourOfAssignment, isAssignment, isHarmless } from './variables.ts';

/** One simple command, and what the walk through the script does for it. */
export interface Invocation {
  step: Step;
  run: EffectOf<'run'>;
  surroundings: Surroundings;
  /** What it gets on standard input: a here-document's text, or something that is not known. */
  input?: Argument;
  /** The folders that the script has changed away from so far. */
  left: Folders[];
  changed: Changed;
  variables: Variables;
  walkScript(script: string, folders: Folders): Promise<Flow>;
}

/** A command as allow rules and remembered answers see it. */
export interface Invoked {
  /** Without the harmless wrappers and variables before it. */
  bare: readonly Argument[];
  stem?: number;
  readOnly?: boolean;
  inert?: boolean;
  does?: string;
  lists?: Found;
  flow: Flow;
}

const maxWrappers = 16;
const maxWords = 64;

async function expandAll(
  args: readonly Argument[],
  folders: Folders,
  { budget }: Surroundings,
): Promise<Argument[]> {
  const expanded: Argument[] = [];
  for (const arg of args) {
    if (arg.glob === undefined) expanded.push(arg);
    else
      for (const folder of folders ?? [undefined]) expanded.push(...(await expandGlob(arg, folder, budget)));
    if (expanded.length > args.length + limits.matches) throw new TooLarge();
  }
  return expanded;
}

/** The files that `find` or `xargs` will add are not among the words of the command. */
const countWritten = (args: readonly Argument[]): number => args.filter(({ among }) => !among).length;

function spell({ run }: Invocation, ...commands: (readonly Argument[])[]): void {
  run.inner ??= [];
  // No rule is as long as the expansion of a glob can be.
  const cut = (args: readonly Argument[]): readonly Argument[] =>
    args.length > maxWords ? [...args.slice(0, maxWords), supplied('…')] : args;
  run.inner.push(...commands.flatMap((args) => [args, ...aliasesOf(args)]).map((args) => wordsOf(cut(args))));
}

/** Follows everything that a behaviour leads to. Returns the last command or script that it started. */
async function follow(
  behaviour: Behaviour,
  from: Folders,
  call: Invocation,
  depth: number,
): Promise<Invoked | undefined> {
  const { step, run, surroundings } = call;
  step.doubt(behaviour.unknown);
  spell(call, ...(behaviour.spellings ?? []));
  if (behaviour.hosts?.length) run.hosts = [...(run.hosts ?? []), ...behaviour.hosts];

  let folders = from;
  for (const file of behaviour.enters ?? []) {
    await addFileUse(step, { file, access: 'read' }, folders, surroundings);
    folders = entering(folders, file, false);
  }
  const repositories = behaviour.usesRepository ? folders?.map(({ realPath }) => repositoryOf(realPath)) : [];
  if (!repositories || repositories.some((found) => found?.bare)) behaviour.readOnly = false;
  const roots = folders?.map((folder, at) => {
    const root = repositories?.[at]?.root;
    return root === undefined ? folder : { path: root, realPath: root };
  });
  for (const use of behaviour.files ?? []) {
    if (use.unless === 'piped' && call.input?.text === '|' && !call.input.known) continue;
    if (use.unless === 'in-repository' && repositories?.every(Boolean)) continue;
    await addFileUse(step, use, use.fromRoot ? roots : folders, surroundings);
  }
  if (behaviour.shows)
    await step.bounded(addTracked(step, behaviour.shows, folders, call.changed, surroundings));
  for (const assignment of behaviour.assigns ?? []) {
    call.variables.noteAssignment(assignment);
    await follow(behaviourOfAssignment(assignment), folders, call, depth);
  }

  const { input } = call;
  const scripts = [...(behaviour.scripts ?? [])];
  if (behaviour.codeFromInput && input) {
    if (!input.known) step.doubt('program');
    if (behaviour.codeFromInput === 'bash') scripts.push(input);
  }
  let started: Invoked | undefined;
  for (const script of scripts) {
    if (!script.known) step.doubt('program');
    // Even a script that is not wholly known may show a command that is denied.
    started = { bare: [], flow: await call.walkScript(outlineOf(script), folders) };
  }
  for (const command of behaviour.starts ?? []) started = await invoke(command, folders, call, depth + 1);
  return started;
}

function changeFolder(
  command: readonly Argument[],
  args: Argument[],
  folders: Folders,
  call: Invocation,
): Invoked {
  const ok = changingFolder(command[0]?.text ?? '', args, folders, call.left);
  call.left.push(folders);
  if (!ok) call.step.doubt('file');
  for (const location of ok ?? []) call.step.add({ kind: 'read', ...location, folder: true });
  // An earlier part may have removed the folder, though not one that the shell is in.
  const isAround = (path: string): boolean | undefined =>
    folders?.every(({ realPath }) => isInside(path, realPath));
  const isSure = ok?.every(({ realPath }) => (call.changed ? isAround(realPath) : canEnter(realPath)));
  const inert = ok?.every(({ realPath }) => isInside(call.surroundings.workspace, realPath));
  return { bare: command, readOnly: true, inert, does: 'cd', flow: { ok, failed: isSure ? [] : folders } };
}

async function invokeProgram(
  command: readonly Argument[],
  folders: Folders,
  call: Invocation,
  depth: number,
): Promise<Invoked> {
  const [program = supplied(''), ...written] = command;
  if (depth > maxWrappers) throw new TooLarge();
  if (!program.known || program.glob !== undefined) {
    call.step.doubt('program');
    // `$HOME/bin/rm` is some `rm`, wherever it lies.
    spell(call, [literal(posix.basename(outlineOf(program))), ...written]);
    return { bare: command, flow: staying(undefined) };
  }
  const args = (await call.step.bounded(expandAll(written, folders, call.surroundings))) ?? written;
  const isOnPath = !program.text.includes('/');
  const base = posix.basename(program.text);
  // On macOS and Windows, `RM` starts `rm`.
  const name = /^[A-Z]{2,}$|^[A-Z][a-z]{1,4}$/.test(base) ? base.toLowerCase() : base;
  for (const spelling of new Set([
    program.text,
    base,
    name,
    name.replace(/(?<=.)@.*|\.exe$/, ''),
    posix.normalize(program.text),
  ])) {
    spell(call, [literal(spelling), ...written]);
    if (written.some(({ glob }) => glob !== undefined)) spell(call, [literal(spelling), ...args]);
  }
  if (name.startsWith('git-')) spell(call, [literal('git'), literal(name.slice('git-'.length)), ...args]);
  if (/^(cd|pushd|popd)$/.test(program.text)) return changeFolder(command, args, folders, call);
  if (!isOnPath)
    await addFileUse(call.step, { file: program, access: 'mention' }, folders, call.surroundings);

  const behaviour = behaviourOf(name, args, depth === 0 ? call.input : undefined);
  const started = await follow(behaviour, folders, call, depth);
  const isGenuine = program.text === name;
  const { wraps, starts: [inner] = [] } = behaviour;
  const flow = started && isGenuine && wraps === 'same-shell' ? started.flow : staying(folders);
  if (started && inner && wraps) {
    // A wrapper's own words are not globs, so the command that it starts is the same tail of what was written.
    const own = 1 + countWritten(args) - countWritten(inner);
    const isPlain = command.slice(0, own).every(({ glob }) => glob === undefined);
    const lead = inner.length - started.bare.length;
    // Only the shell takes `NAME=value` for a variable. A wrapper would run a program of that name.
    const isAsWritten = isGenuine && isPlain && !inner.slice(0, 1).some(isAssignment);
    if (wraps === 'harmless' && isAsWritten && !started.inert) {
      return { ...started, bare: command.slice(own + lead), flow };
    }
    const stem = started.stem === undefined || !isPlain ? undefined : own + lead + started.stem;
    const isWritten = stem !== undefined && stem <= command.length;
    return {
      bare: command,
      stem: isWritten ? stem : undefined,
      does: behaviour.does ?? started.does ?? name,
      flow,
    };
  }
  if (behaviour.exports) call.variables.noteExport(behaviour.assigns ?? []);
  const setsOnlyItsOwn = call.variables.changeNoProgram(behaviour.assigns ?? []);
  const isTrusted = isGenuine && setsOnlyItsOwn;
  return {
    bare: command,
    stem: setsOnlyItsOwn ? behaviour.stem : undefined,
    readOnly: isTrusted && behaviour.readOnly,
    inert: isTrusted && behaviour.inert,
    // An earlier part may have made a file whose name splits into others.
    lists: isTrusted && behaviour.readOnly && !call.changed ? behaviour.lists : undefined,
    does: isOnPath ? (behaviour.does ?? name) : 'script',
    flow: program.text === 'exit' && depth === 0 && args.length < 2 ? staying([]) : flow,
  };
}

/** Notes what a command does, through its assignments and wrappers, in the step that it belongs to. */
export async function invoke(
  command: readonly Argument[],
  folders: Folders,
  call: Invocation,
  depth = 0,
): Promise<Invoked> {
  const programAt = command.findIndex((arg) => !(depth === 0 ? arg.assigns : isAssignment(arg)));
  const assigns = command.slice(0, programAt === -1 ? undefined : programAt);
  await follow({ assigns }, folders, call, depth);
  if (programAt === -1) {
    const inert = call.variables.changeNoProgram(assigns);
    return { bare: command, inert, readOnly: inert, does: '=', flow: staying(folders) };
  }
  const invoked = await invokeProgram(command.slice(programAt), folders, call, depth);
  if (assigns.every(isHarmless)) return invoked;
  const stem = invoked.stem === undefined ? undefined : command.length - invoked.bare.length + invoked.stem;
  return { bare: command, stem, does: invoked.does, flow: invoked.flow };
}
