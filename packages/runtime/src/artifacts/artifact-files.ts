import { randomUUID } from 'node:crypto';
import { link, lstat, mkdir, readdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import {
  type Artifact,
  type ArtifactKind,
  artifactIdSchema,
  artifactKindSchema,
} from '@countersign/protocol';
import { z } from 'zod';
import { CountersignError } from '../countersign-error.ts';
import { inBatches, openFiles } from '../in-batches.ts';
import { type FileState, fileState } from '../workspace/file-change.ts';
import { realPathOf } from '../workspace/location.ts';
import { readBytes, statOf } from '../workspace/read-state.ts';
import { stage, syncFolder } from '../workspace/staging.ts';

export const maxArtifactBytes = 1_000_000;

/** A session has the state `artifact:<id>` for each artifact that it made or updated. */
export const statePrefix = 'artifact:';

const extensions: Record<ArtifactKind, string> = {
  html: 'html',
  svg: 'svg',
  jsx: 'jsx',
  tsx: 'tsx',
  mermaid: 'mmd',
};

/** A file's time may lag behind the clock by this much. */
const clockLagMs = 2000;

const labelName = 'artifact.json';
const labelSchema = z.object({ title: z.string().max(200), kind: artifactKindSchema, owner: z.string() });
type Label = z.infer<typeof labelSchema>;

const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code;

/** One owner's artifacts in one workspace. A version, once written, is never replaced. */
export class ArtifactFiles {
  readonly root: string;
  readonly #owner: string;

  constructor({ workspace, owner }: { workspace: string; owner: string }) {
    this.root = join(workspace, '.countersign', 'artifacts');
    this.#owner = owner;
  }

  /** Nobody is asked before these files are written or served, so no link may lead elsewhere. */
  folderOf(id = ''): string {
    const folder = join(this.root, id);
    if (realPathOf(folder) === folder) return folder;
    throw new CountersignError(
      'bad-path',
      `${folder} is behind a symlink, which artifacts never follow. Ask the user to remove it.`,
    );
  }

  pathOf({ id, kind }: Pick<Artifact, 'id' | 'kind'>, version: number): string {
    return join(this.root, id, `v${version}.${extensions[kind]}`);
  }

  async ids(): Promise<string[]> {
    const root = this.folderOf();
    const names = statOf(root)?.isDirectory() ? await readdir(root) : [];
    return names.filter((name) => artifactIdSchema.safeParse(name).success).sort();
  }

  /** Those of the ids that are whole artifacts of this owner. */
  async list(ids: string[]): Promise<Artifact[]> {
    const found = await inBatches(ids, (id) => this.get(id).catch(() => undefined), openFiles);
    return found.filter((artifact) => artifact !== undefined);
  }

  async get(id: string): Promise<Artifact> {
    const folder = this.folderOf(id);
    const label = await readRegular(join(folder, labelName))
      .then((bytes) => labelSchema.parse(JSON.parse(new TextDecoder().decode(bytes))))
      .catch(() => undefined);
    const versions = label?.owner === this.#owner ? await versionsIn(folder, label.kind) : [];
    if (!label || versions.length === 0) throw unknownArtifact(id);
    return { id, title: label.title, kind: label.kind, versions };
  }

  async read(artifact: Artifact, version: number): Promise<FileState> {
    if (!artifact.versions.some((known) => known.version === version)) {
      throw new CountersignError('not-found', `The artifact ${artifact.id} has no version ${version}.`);
    }
    // A ticket reads later than it was issued, so the folder is checked again.
    this.folderOf(artifact.id);
    return fileState(await readRegular(this.pathOf(artifact, version)));
  }

  /** The first version that has this content and was saved at this time or later. */
  async findSaved(artifact: Artifact, content: string, since: number): Promise<number | undefined> {
    for (const { version, createdAt } of artifact.versions) {
      if (createdAt < since - clockLagMs) continue;
      if ((await this.read(artifact, version)).bytes.equals(Buffer.from(content))) return version;
    }
    return undefined;
  }

  /** False if the id is taken. The folder is filled under another name, so that it appears whole or not at all. */
  async create(id: string, { title, kind }: Omit<Label, 'owner'>, content: string): Promise<boolean> {
    const draft = join(this.folderOf(), `.${randomUUID()}.tmp`);
    if (statOf(join(this.root, id))) return false;
    await mkdir(draft, { recursive: true });
    try {
      await write(
        join(draft, labelName),
        `${JSON.stringify({ title, kind, owner: this.#owner }, null, 2)}\n`,
      );
      await write(join(draft, `v1.${extensions[kind]}`), content);
      await rename(draft, join(this.root, id));
      await syncFolder(this.root);
      return true;
    } catch (error) {
      if (codeOf(error) === 'ENOTEMPTY' || codeOf(error) === 'EEXIST') return false;
      throw error;
    } finally {
      await rm(draft, { recursive: true, force: true });
    }
  }

  /** Gives the new version's number. A link fails where a file exists, so no two writers get the same one. */
  async append(artifact: Artifact, content: string): Promise<number> {
    const draft = join(this.folderOf(artifact.id), `.${randomUUID()}.tmp`);
    try {
      await write(draft, content);
      for (let version = latestVersion(artifact) + 1; ; version++) {
        try {
          await link(draft, this.pathOf(artifact, version));
          await syncFolder(dirname(draft));
          return version;
        } catch (error) {
          if (codeOf(error) !== 'EEXIST') throw error;
        }
      }
    } finally {
      await rm(draft, { force: true });
    }
  }
}

export function latestVersion({ versions }: Artifact): number {
  return versions.at(-1)?.version ?? 0;
}

export function unknownArtifact(id: string): CountersignError {
  return new CountersignError(
    'not-found',
    `There is no artifact ${id}. artifact_list shows those that exist.`,
  );
}

function write(path: string, text: string): Promise<void> {
  return stage(path, fileState(Buffer.from(text)), undefined);
}

async function readRegular(path: string): Promise<Buffer> {
  const stats = await lstat(path);
  if (stats.isFile() && stats.size <= maxArtifactBytes) return readBytes(path, stats);
  throw new CountersignError(
    'not-a-file',
    `${path} is not a regular file of at most ${maxArtifactBytes} bytes.`,
  );
}

async function versionsIn(folder: string, kind: ArtifactKind): Promise<Artifact['versions']> {
  const pattern = new RegExp(`^v([1-9]\\d{0,8})\\.${extensions[kind]}$`);
  const files = (await readdir(folder, { withFileTypes: true })).filter(
    (entry) => entry.isFile() && pattern.test(entry.name),
  );
  const versions = await Promise.all(
    files.map(async ({ name }) => ({
      version: Number.parseInt(name.slice(1), 10),
      createdAt: Math.round((await lstat(join(folder, name))).mtimeMs),
    })),
  );
  return versions.sort((a, b) => a.version - b.version);
}
