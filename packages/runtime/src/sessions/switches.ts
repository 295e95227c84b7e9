import type { Actor, ToolInfo } from '@countersign/protocol';
import { CountersignError } from '../countersign-error.ts';
import { saveValue } from '../store/scopes.ts';
import { jsonSchemasOf } from '../tools/catalogue.ts';
import type { SessionCore } from './session-core.ts';

export interface Switches {
  enabled?: boolean;
  guideEnabled?: boolean;
}

const parts = {
  enabled: { key: 'toolOff', option: 'disabledTools', what: 'the tool' },
  guideEnabled: { key: 'guideOff', option: 'disabledGuides', what: 'the guide of' },
} as const;

const charactersInToken = 4;
const tokensOf = (text = ''): number => Math.ceil(text.length / charactersInToken);

const hostSwitchedOff = (core: SessionCore, tool: string, part: keyof Switches): boolean =>
  core.runtime.settings[parts[part].option].includes(tool);

export function isOn(core: SessionCore, tool: string, part: keyof Switches = 'enabled'): boolean {
  return !hostSwitchedOff(core, tool, part) && !core.scopes.workspace.state.has(`${parts[part].key}:${tool}`);
}

export function listTools(core: SessionCore): ToolInfo[] {
  return core.runtime.tools.list().map((tool) => {
    const { name, version, description, sideEffect, guide } = tool;
    const schemas = jsonSchemasOf(tool);
    return {
      ...{ name, version, description, sideEffect, guide, ...schemas },
      enabled: isOn(core, name),
      guideEnabled: isOn(core, name, 'guideEnabled'),
      locked: hostSwitchedOff(core, name, 'enabled'),
      tokens: {
        definition: tokensOf(name + description + JSON.stringify(schemas.inputSchema)),
        guide: tokensOf(guide),
      },
    };
  });
}

export async function switchTool(
  core: SessionCore,
  name: string,
  switches: Switches,
  by: Actor,
): Promise<void> {
  const { name: tool } = core.runtime.tools.get(name);
  const changed = (['enabled', 'guideEnabled'] as const).filter((part) => switches[part] !== undefined);
  const locked = changed.find((part) => switches[part] && hostSwitchedOff(core, tool, part));
  if (locked)
    throw new CountersignError('forbidden', `The host has switched ${parts[locked].what} ${tool} off.`);
  await core.store.commit(async (tx) => {
    for (const part of changed) {
      const { key, what } = parts[part];
      await saveValue(tx, 'state', core.scopes.workspace.key, `${key}:${tool}`, switches[part] ? null : true);
      const summary = `Switch ${what} ${tool} ${switches[part] ? 'on' : 'off'}`;
      await core.audit(tx, { kind: 'setting', tool, summary, by: by.id });
    }
  });
}
