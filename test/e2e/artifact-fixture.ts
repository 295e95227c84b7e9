import { onTestFinished } from 'vitest';
import { openTab } from '../support/browser.ts';
import { bundle } from '../support/bundle.ts';
import { fixture } from '../support/fixture.ts';
import { artifactIn, hostSource, startArtifactHost } from './artifact-host.ts';

const bundled = await bundle(hostSource);

/** A runtime, and a tab on a host that shows its artifacts. */
export async function panelPage(options = {}, hostOptions = {}) {
  const made = await fixture(options);
  const host = await startArtifactHost(made.runtime, bundled, hostOptions);
  onTestFinished(host.close);
  const { page } = await openTab(host.origin, { permissions: ['clipboard-read', 'clipboard-write'] });

  async function save(tool: string, input: object) {
    const { error } = await made.session.call(tool, input);
    if (error) throw new Error(error.message);
  }
  return {
    ...made,
    host,
    page,
    bundled,
    artifact: artifactIn(page),
    create: (kind: string, id: string, content: string) => save('artifact_create', { kind, id, content }),
    update: (id: string, content: string) => save('artifact_update', { id, content }),
  };
}
