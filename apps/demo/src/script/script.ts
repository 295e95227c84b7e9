import type { Script, ScriptRun } from '@countersign/agent';
import { buildPage, diagram, revisePage } from './artifacts.ts';
import { rename, runCommand, runTests } from './commands.ts';
import { delegate, passOnReport, takeTask } from './delegation.ts';
import { createFile, pin, remember, search, showFile } from './files.ts';
import { fix, planAndFix } from './fix.ts';
import { block, call, fileIn, setback } from './moves.ts';

const help = `I am a script, not a model, so I know only a few requests. The tools that I call are real.

- **Fix the failing tests**, or **plan** the fix first
- **Create hello.txt**, **show** a file, **search** for a word, **pin** a file, **remember** a note
- **Run** a command in backticks, or **rename** one word to another with a trial run
- Draw a **diagram**, build a **page**, **revise** it
- Ask a **subagent** to explore, or to run the tests

For a real model, start again with \`ANTHROPIC_API_KEY\`, \`OPENAI_API_KEY\` or \`OPENAI_BASE_URL\` set.`;

function* cost(): ScriptRun {
  const result = yield* call('', 'cost_report');
  return result.failed ? setback(result) : result.text;
}

function* lookAround(): ScriptRun {
  const result = yield* call('', 'list_directory', { depth: 2, limit: 25 });
  return result.failed ? setback(result) : `This is what the workspace holds:\n\n${block(result.text)}`;
}

const making = /\b(create|make|write|add|touch|generate|save|put|new)\b/i;

/** The first row that fits answers the message. One with `file` also needs the name of a file in it. */
const intents: { words: RegExp; file?: true; play: Script }[] = [
  { words: /^This is the report of your subagent/, play: passOnReport },
  {
    words: /^Version \d+ of the artifact/,
    play: () => 'A script cannot mend that. **Versions** can restore one that worked.',
  },
  { words: /^(please )?(run|execute)\b(?! (the |all |my )*tests?\b)/i, play: runCommand },
  { words: /^(please )?remember\b/i, play: remember },
  { words: /^(please )?(delete|remove|rm|do not|don['’]t|never)\b/i, play: () => help },
  { words: making, file: true, play: createFile },
  { words: /\b(subagent|delegate|explorer?|review)\b/i, play: delegate },
  { words: /\bplan\b/i, play: planAndFix },
  { words: /\b(fix|bugs?|repair|failing|broken)\b/i, play: fix },
  { words: /\b(rename|replace|sed|trial|preview)\b/i, play: rename },
  { words: /\bpin\b/i, play: pin },
  { words: /\b(read|open|cat|view|print|what|explain|show)\b/i, file: true, play: showFile },
  { words: /\bhello\.txt\b|\bhello\b.{0,12}\b(file|txt)\b|\bfile\b.{0,20}\bhello\b/i, play: createFile },
  { words: /\b(diagram|mermaid|draw|chart|flowchart)\b/i, play: diagram },
  {
    words:
      /\b(revise|update|improve|split|change)\b.{0,40}\b(page|it|bill|artifact|calculator)\b|\brevise\b/i,
    play: revisePage,
  },
  { words: /\b(page|tsx|react|interactive|artifact|calculator|counter)\b/i, play: buildPage },
  { words: /\b(search|find|grep|where)\b/i, play: search },
  { words: /\btests?\b/i, play: runTests },
  { words: /\b(run|execute)\b.{0,40}`/i, play: runCommand },
  { words: /\b(costs?|tokens|spent)\b/i, play: cost },
  { words: /\b(create|make|write|new)\b.{0,20}\bfile\b/i, play: createFile },
  { words: /\b(list|ls|files|project|folder|workspace|repo\w*)\b/i, play: lookAround },
  { words: /./, file: true, play: showFile },
];

const maxMessageChars = 10_000;

/** The stand-in for a model: it picks a scene by the words of the message. */
export const script: Script = (given) => {
  const scene = { ...given, message: given.message.trim().slice(0, maxMessageChars).toWellFormed() };
  if (scene.instructions.split('\n# ', 1)[0]?.includes('You are a subagent')) return takeTask(scene);
  const intent = intents.find(
    ({ words, file }) => words.test(scene.message) && (!file || fileIn(scene.message)),
  );
  return intent ? intent.play(scene) : help;
};
