import { z } from 'zod';
import { CountersignError } from '../../countersign-error.ts';
import { type Sentence, say } from '../../phrase.ts';
import { toLf, withEndingsOf } from '../../workspace/line-endings.ts';
import type { Location } from '../../workspace/location.ts';
import { memoryFile, savingMemory } from '../../workspace/memory-file.ts';
import { readFileState } from '../../workspace/read-state.ts';
import { decodeText } from '../../workspace/text.ts';
import { binaryFile, changeText } from '../../workspace/text-file.ts';
import { defineTool } from '../define-tool.ts';
import type { Plan, ToolContext } from '../tool.ts';
import type { Toolset } from '../toolset.ts';
import { truncate } from '../truncate.ts';
import { changeSection, withoutHeading } from './sections.ts';

/** Memory is part of every prompt. */
const maxMemoryBytes = 64_000;

/** A cloned repository could link the file to a secret, or to a file that a note would then overwrite. */
function locateMemory(context: ToolContext, access: 'read' | 'write'): Location {
  const location = context.locate(memoryFile, access);
  if (location.realPath === location.path) return location;
  throw new CountersignError(
    'unsafe-memory',
    `${memoryFile} leads through a symlink, so it is not used. Ask the user to make it a plain file.`,
  );
}

async function planSaving(
  context: ToolContext,
  summary: Sentence,
  change: (text: string) => string,
): Promise<Plan> {
  const location = locateMemory(context, 'write');
  const before = await readFileState(location.realPath);
  const after = changeText(memoryFile, before, (text) => withEndingsOf(text, change(toLf(text))));
  if (after.bytes.length > Math.max(maxMemoryBytes, before?.bytes.length ?? 0)) {
    throw new CountersignError(
      'memory-full',
      `Memory holds at most ${maxMemoryBytes} bytes. Shorten a section with update_memory first.`,
    );
  }
  return { summary, effects: [savingMemory], changes: [{ ...location, before, after }] };
}

const savedOutput = z.object({ path: z.string(), section: z.string() });

const memoryView = defineTool({
  name: 'memory_view',
  description: 'Read the notes that are kept for this workspace across sessions.',
  guide: 'Memory is already in your prompt. Call memory_view only to see it after a change.',
  sideEffect: 'read',
  input: z.strictObject({}),
  output: z.object({ path: z.string(), content: z.string() }),
  plan(_input, context) {
    const location = locateMemory(context, 'read');
    return {
      summary: say('memory.view', 'Read memory'),
      effects: [{ kind: 'read', ...location }],
      work: location,
    };
  },
  async execute({ plan }) {
    const state = await readFileState(plan.work.realPath);
    const text = state ? decodeText(state.bytes)?.text : '';
    if (text === undefined) throw binaryFile(memoryFile);
    const content = truncate(toLf(text), `Read ${memoryFile} with read_file.`, maxMemoryBytes);
    return { text: content.trim() ? content : 'Memory is empty.', data: { path: memoryFile, content } };
  },
});

const notesSection = 'Notes';

const memoryAppend = defineTool({
  name: 'memory_append',
  description: 'Add a short, timestamped note to the memory of this workspace.',
  guide:
    "Use memory_append for one lasting fact that a later session would need: a preference of the user's, a convention, a command. Never save secrets or the progress of a task.",
  sideEffect: 'write',
  input: z.strictObject({ note: z.string().trim().min(1).max(1000).describe('The fact to remember') }),
  output: savedOutput,
  plan({ note }, context) {
    // The time of the call, not of this plan: the same lines must result whenever the person answers.
    const time = `${new Date(context.createdAt).toISOString().slice(0, 19)}Z`;
    const item = `- ${time} ${note.replace(/\r\n?|\n/g, '\n  ')}`;
    return planSaving(context, say('memory.append', 'Add a note to memory'), (text) =>
      changeSection(text, notesSection, (body) => (body ? `${body}\n${item}` : item)),
    );
  },
  execute: () => ({ text: 'Saved the note.', data: { path: memoryFile, section: notesSection } }),
});

const updateMemory = defineTool({
  name: 'update_memory',
  description: 'Replace one section of the memory of this workspace, or add it.',
  guide:
    'Use update_memory to correct or condense memory. content replaces the whole section, so repeat what should stay.',
  sideEffect: 'write',
  input: z.strictObject({
    content: z.string().max(maxMemoryBytes).describe('The new Markdown of the section, without its heading'),
    section: z
      .string()
      .max(200)
      .regex(/^[^\r\n]*[^\s#][^\r\n]*$/, 'Give a heading of one line')
      .default('General')
      .describe('The heading of the section'),
  }),
  output: savedOutput,
  plan({ content, section }, context) {
    const title = section.trim().replace(/^#+ +/, '');
    const body = withoutHeading(toLf(content), title);
    return planSaving(
      context,
      say('memory.update', 'Update {section} in memory', { section: title }),
      (text) => changeSection(text, title, () => body),
    );
  },
  execute: ({ input: { section } }) => ({
    text: `Saved the section ${section}.`,
    data: { path: memoryFile, section },
  }),
});

export function memoryTools(): Toolset {
  return { tools: [memoryView, memoryAppend, updateMemory] };
}
