import { basename, isAbsolute } from 'node:path';
import { machineFolders } from '../workspace/generated-folders.ts';
import type { Location } from '../workspace/location.ts';
import type { FileUse, Found } from './behaviour.ts';
import { descend } from './descend.ts';
import { expandGlob, kindOf, locateFrom } from './file-system.ts';
import { limits, TooLarge } from './limits.ts';
import type { FileEffect, Folders, Step, Surroundings } from './step.ts';

const noInput = /^\/dev\/(null|zero|u?random|stdin|fd\/63)$/;
const noOutput = /^\/dev\/(null|stdout|stderr|fd\/(1|2|63))$/;
const root: Location = { path: '/', realPath: '/' };
/** What `xargs` takes for the end of a path, or for quoting. */
const separates = /[\s'"\\]/;

function effectOf(
  { access, redirected }: FileUse,
  { path, realPath }: Location,
  folder: boolean,
): FileEffect {
  return access === 'write'
    ? { kind: 'write', path, realPath, ...(!redirected && { operand: true }) }
    : { kind: 'read', path, realPath, ...(folder && { folder }) };
}

/** Notes the guarded files under a folder. With `copiedTo`, it is their copies that count. */
async function addReached(
  step: Step,
  use: FileUse,
  { folder, from, copiedTo }: { folder: Location; from: Location; copiedTo?: Location },
  { budget, standsOut }: Surroundings,
): Promise<void> {
  if (!use.descent) return;
  const named = [copiedTo ?? folder];
  // Below a denied folder there is nothing more to learn.
  if (standsOut(effectOf(use, copiedTo ?? folder, true), named)) return;
  // What is in installed packages is nobody's own. Only a rule can make it hold up a listing or a removal.
  const isSpared = (name: string, location: Location): boolean =>
    (use.access === 'write' || use.descent?.namesOnly === true) &&
    machineFolders.has(name) &&
    !standsOut({ ...effectOf(use, location, true), below: true }, named);
  if (use.access === 'write' && !copiedTo && isSpared(basename(folder.realPath), folder)) return;
  await descend(folder, from, {
    descent: use.descent,
    budget,
    visit(entry) {
      if (use.descent?.splitsNames && separates.test(entry.relative)) step.doubt('file');
      const location = (copiedTo && locateFrom(copiedTo, entry.relative)) ?? entry;
      const effect = effectOf(use, location, entry.folder);
      // A search that reads only files of some names reads nothing of a folder that has none.
      const isPassedThrough = entry.folder && use.access === 'read' && use.descent?.onlyFiles?.length;
      if (isPassedThrough || !standsOut(effect, named)) {
        return entry.folder && !isSpared(basename(entry.relative), location);
      }
      if (step.reached.size >= limits.guarded) throw new TooLarge();
      step.add(effect, step.reached);
      if (entry.folder) named.push(location);
      return entry.folder && !standsOut(effect, named);
    },
  });
}

async function addFrom(step: Step, use: FileUse, from: Location, surroundings: Surroundings): Promise<void> {
  const { file, access, copyOf } = use;
  const given = locateFrom(from, file.text);
  if (!given) return step.doubt(access === 'mention' ? undefined : 'file');
  const kind = kindOf(given.realPath);

  if (access === 'mention') {
    // A bare word that happens to be a folder's name, such as a target of make, is no path.
    const isPath = use.isPath || kind === 'file' || (kind === 'folder' && file.text.includes('/'));
    const effect = effectOf(use, given, kind === 'folder');
    if (isPath && surroundings.standsOut(effect, [root])) step.add(effect);
    return;
  }

  const source = copyOf?.known ? locateFrom(from, copyOf.text) : undefined;
  const isInto = source && (kind === 'folder' || file.text.endsWith('/'));
  const location = (isInto && locateFrom(given, basename(copyOf?.text ?? ''))) || given;
  const effect = effectOf(use, location, kind === 'folder');
  const foundIn = file.foundIn ?? (isInto && copyOf?.foundIn ? file.text : undefined);
  const base = foundIn === undefined ? undefined : locateFrom(from, foundIn);
  // The folder stands for the matches of a glob, which may be thousands, except for those that are guarded.
  if (base) step.add(effectOf(use, base, true));
  if (!base) step.add(effect);
  else if (surroundings.standsOut(effect, [base])) step.add(effect, step.reached);

  if (source && kindOf(source.realPath) === 'folder') {
    // With `-T`, or a trailing slash on BSD, the content lands in the target itself.
    for (const copiedTo of new Set([location, given])) {
      await addReached(step, use, { folder: source, from, copiedTo }, surroundings);
    }
  } else if (!copyOf && kind === 'folder')
    await addReached(step, use, { folder: location, from }, surroundings);
}

async function addMatches(
  step: Step,
  use: FileUse,
  from: Location,
  surroundings: Surroundings,
): Promise<void> {
  for (const file of await expandGlob(use.file, from, surroundings.budget)) {
    if (!file.known) return step.doubt('file');
    await surroundings.budget.spend(10);
    await addFrom(step, { ...use, file }, from, surroundings);
  }
}

/** Reading what a search finds is judged as the search reading it. What is written that way is not known. */
async function addFound(
  step: Step,
  use: FileUse,
  { paths, descent }: Found,
  folders: Folders,
  surroundings: Surroundings,
): Promise<void> {
  const isSplit = descent.splitsNames && paths.some(({ text }) => separates.test(text));
  if (use.access === 'write' || isSplit) return step.doubt('file');
  // A program that goes through folders reads all that is in one that was found.
  const reach = use.descent ? { splitsNames: descent.splitsNames } : descent;
  for (const file of paths) {
    await addFileUse(
      step,
      { file, access: 'read', descent: { ...reach, followsLinks: true } },
      folders,
      surroundings,
    );
  }
}

/** Adds to a step the effects of using a file from each folder that the shell may be in. */
export async function addFileUse(
  step: Step,
  use: FileUse,
  folders: Folders,
  surroundings: Surroundings,
): Promise<void> {
  const { file, access } = use;
  if (use.copyOf?.among) return step.doubt('file');
  if (file.among) return addFound(step, use, file.among, folders, surroundings);
  if (file.known && (file.text === '' || (access === 'write' ? noOutput : noInput).test(file.text))) return;
  if (file.text === '-' && access !== 'write' && !use.redirected) return;
  const starts = isAbsolute(file.text) ? [folders?.[0] ?? root] : folders;
  if (!file.known || !starts) return step.doubt(access === 'mention' ? undefined : 'file');

  for (const from of starts) await step.bounded(addMatches(step, use, from, surroundings));
}
