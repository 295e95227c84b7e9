import type { Artifact, artifactRequests } from '@countersign/protocol';
import { ArtifactFiles, statePrefix, unknownArtifact } from '../../artifacts/artifact-files.ts';
import { CountersignError } from '../../countersign-error.ts';
import type { SessionCore } from '../../sessions/session-core.ts';
import type { FileState } from '../../workspace/file-change.ts';
import { decodeText } from '../../workspace/text.ts';
import { binaryFile } from '../../workspace/text-file.ts';
import type { Handlers } from './handler.ts';

interface OpenArtifact extends Artifact {
  file(version: number): Promise<FileState>;
  text(version: number): Promise<string>;
}

/** Sessions may share a workspace, so each shows only the artifacts that it has itself made or updated. */
async function open(core: SessionCore, id: string): Promise<OpenArtifact> {
  if (!core.state(statePrefix + id)) throw unknownArtifact(id);
  const files = new ArtifactFiles(core);
  const artifact = await files.get(id);
  return {
    ...artifact,
    file: (version) => files.read(artifact, version),
    async text(version) {
      const decoded = decodeText((await files.read(artifact, version)).bytes);
      if (!decoded) throw binaryFile(`Version ${version} of ${id}`);
      return decoded.text;
    },
  };
}

export const artifactHandlers: Handlers<keyof typeof artifactRequests> = {
  'artifacts.list'(_, { core }) {
    const keys = [...core.scopes.session.state.keys()].filter((key) => key.startsWith(statePrefix));
    return new ArtifactFiles(core).list(keys.map((key) => key.slice(statePrefix.length)));
  },
  'artifacts.read': async ({ id, version }, { core }) => ({
    content: await (await open(core, id)).text(version),
  }),
  async 'artifacts.rows'({ id, version, since = version, ...query }, { core }) {
    const { file } = await open(core, id);
    const [before, after] = await Promise.all([file(since), file(version)]);
    const read = async (hash: string): Promise<Buffer> => (hash === before.hash ? before : after).bytes;
    return core.diffs.rows({ ...query, before: before.hash, after: after.hash }, read);
  },
  async 'artifacts.frame'({ id, version }, { core }) {
    const { kind, text } = await open(core, id);
    // Read now only so that a fault shows in the panel. A ticket holds no content: there may be thousands.
    await text(version);
    const secret = core.runtime.toolsets.artifacts.tickets.issue({ kind, read: () => text(version) });
    return { path: `/artifacts/${secret}` };
  },
  async 'artifacts.restore'({ id, version }, { core, session, by }) {
    const content = await (await open(core, id)).text(version);
    // As a call, so that it is judged and audited like any other new version.
    const { data, error, text } = await session.call('artifact_update', { id, content }, { requestedBy: by });
    if (!data) throw new CountersignError(error?.code ?? 'not-restored', text);
    return { version: (data as { version: number }).version };
  },
};
