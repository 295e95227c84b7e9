import { CountersignError, type Session, type ToolInfo } from '@countersign/runtime';
import { modelNameOf } from '@countersign/runtime/external';

export interface OfferedTool extends Pick<ToolInfo, 'name' | 'inputSchema'> {
  /** With its guide, since the prompt is somebody else's. */
  description: string;
  looks: boolean;
}

export const onlyLooks = (sideEffect?: ToolInfo['sideEffect']): boolean =>
  sideEffect === 'none' || sideEffect === 'read';

/** The tools of a session that are switched on, by the names that a model may call them. */
export function offeredTools(session: Session, only?: readonly string[]): Map<string, OfferedTool> {
  const all = session.tools();
  const missing = only?.find((name) => !all.some((tool) => tool.name === name));
  if (missing !== undefined) {
    const names = all.map(({ name }) => name).join(', ');
    throw new CountersignError('unknown-tool', `There is no tool named ${missing}. The tools are: ${names}.`);
  }
  return new Map(
    all
      .filter(({ name, enabled }) => enabled && (only?.includes(name) ?? true))
      .map(({ name, description, guide, guideEnabled, inputSchema, sideEffect }) => [
        modelNameOf(name),
        {
          name,
          description: guide && guideEnabled ? `${description}\n\n${guide}` : description,
          inputSchema: { type: 'object', ...inputSchema },
          looks: onlyLooks(sideEffect),
        },
      ]),
  );
}
