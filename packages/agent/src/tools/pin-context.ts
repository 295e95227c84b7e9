import { isAbsolute, relative } from 'node:path';
import {
  CountersignError,
  defineTool,
  messageOf,
  type Runtime,
  type Session,
  say,
  type Tool,
} from '@countersign/runtime';
import { z } from 'zod';
import { readForPrompt } from '../prompt/prompt-file.ts';
import { refuseSubagent } from './main-agent-only.ts';

const maxPins = 10;

export const pinsOf = (session: Session): string[] => session.getState<string[]>('pins') ?? [];

/** The note is what parallel calls agree on, and the state is what clients see. */
async function changePins(session: Session, change: (pins: string[]) => string[]): Promise<string[]> {
  const pins = (await session.notes().update<string[]>('pins', (present = []) => change(present))) ?? [];
  await session.setState('pins', pins);
  return pins;
}

export async function unpin(session: Session, path: string): Promise<void> {
  await changePins(session, (pins) => pins.filter((pin) => pin !== path));
}

export function pinContext(runtime: Pick<Runtime, 'openSession'>): Tool {
  return defineTool({
    name: 'pin_context',
    description: "Keep a file's current text in every later prompt of this session.",
    guide: `Use pin_context for a short file that you will need throughout. At most ${maxPins} files of 100 KB; only the person can unpin.`,
    sideEffect: 'read',
    input: z.strictObject({
      path: z.string().min(1).max(4096).describe('The file, relative to the workspace'),
    }),
    output: z.object({ path: z.string() }),
    plan(input, context) {
      refuseSubagent(context, 'pin_context');
      const location = context.locate(input.path, 'read');
      const inside = relative(context.workspace, location.path);
      const path = /^(\.\.([/\\]|$)|$)/.test(inside) || isAbsolute(inside) ? location.path : inside;
      return {
        summary: say('agent.pin', 'Pin {path}', { path }),
        effects: [{ kind: 'read', ...location }],
        work: path,
      };
    },
    async execute({ plan: { work: path }, sessionId }) {
      const session = await runtime.openSession({ id: sessionId });
      const refusal = (why: string): CountersignError =>
        new CountersignError('not-pinned', `${path} was not pinned. ${why}`);
      const text = await readForPrompt(session, 'read_file', { path }).catch((error) => {
        throw refusal(messageOf(error));
      });
      if (text === undefined) throw refusal('There is no such file.');
      const pins = await changePins(session, (pins) => [...new Set([...pins, path])].slice(0, maxPins));
      if (!pins.includes(path))
        throw refusal(`${maxPins} files are pinned already. Ask the person to unpin one.`);
      return { text: `Pinned ${path}. Its current text is in your prompt from now on.`, data: { path } };
    },
  });
}
