import { ArtifactCompiler } from '../../artifacts/compiler.ts';
import type { ArtifactOptions } from '../../artifacts/options.ts';
import { Tickets } from '../../artifacts/tickets.ts';
import type { Toolset } from '../toolset.ts';
import { artifactCreate } from './artifact-create.ts';
import { artifactList } from './artifact-list.ts';
import { artifactUpdate } from './artifact-update.ts';

export { artifactOptionsSchema } from '../../artifacts/options.ts';

export function artifactTools({
  artifacts,
}: ArtifactOptions): Toolset & { compiler: ArtifactCompiler; tickets: Tickets } {
  const compiler = new ArtifactCompiler(artifacts);
  return {
    tools: [artifactCreate(compiler), artifactUpdate(compiler), artifactList],
    compiler,
    tickets: new Tickets(),
    close: () => compiler.close(),
  };
}
