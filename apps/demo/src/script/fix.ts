import type { ScriptRun } from '@countersign/agent';
import { run, runTestsOf, succeeded } from './commands.ts';
import { act, call, linesOf, reasonOf, setback, wasDenied } from './moves.ts';

const path = 'src/cart.js';

/** The faults of the sample project. */
const faults = [
  {
    words: '`subtotal` ignores quantities',
    edit: { old_string: 'sum + item.cents, 0', new_string: 'sum + item.cents * item.quantity, 0' },
  },
  {
    words: '`total` takes the percentage for cents',
    edit: {
      old_string: '  return subtotal(items) - percent;',
      new_string:
        '  const discount = Math.round((subtotal(items) * percent) / 100);\n  return subtotal(items) - discount;',
    },
  },
];

function* lookAround(): ScriptRun<string[]> {
  return linesOf(yield* call('I will look around first.', 'list_directory', { depth: 2 }));
}

/** Gives the faults that are still there, or undefined in any folder but the sample. */
function* investigate(files: string[]): ScriptRun<typeof faults | undefined> {
  if (!files.includes(path) || !files.includes('test/cart.test.js')) return undefined;
  const [source] = yield {
    calls: [
      { tool: 'read_file', input: { path } },
      { tool: 'read_file', input: { path: 'test/cart.test.js' } },
      { tool: 'search_codebase', input: { pattern: 'subtotal' } },
    ],
  };
  return faults.filter(({ edit }) => source?.text.includes(edit.old_string));
}

/** Gives the words for what went wrong, or nothing. */
function* repair(found: typeof faults): ScriptRun<string | undefined> {
  const edits = found.map(({ edit }) => edit);
  const lead = `The trouble is in \`${path}\`: ${found.map(({ words }) => words).join(', and ')}.`;
  const result = yield* act(lead, `Fix ${path}`, 'edit_file', { path, edits });
  if (!result.failed) return undefined;
  if (!wasDenied(result) || !reasonOf(result) || edits.length < 2) return setback(result);
  const lesser = `${setback(result)}\n\nA script cannot weigh a reason, but here is a smaller change: only the quantities.`;
  const second = yield* act(lesser, `Fix ${path}`, 'edit_file', { path, edits: edits.slice(0, 1) });
  return second.failed ? setback(second) : undefined;
}

function* verify(): ScriptRun<{ passed: boolean; words: string }> {
  const result = yield* run('Now the tests.', 'npm test');
  const passed = succeeded(result);
  if (result.failed) return { passed, words: setback(result) };
  return {
    passed,
    words: passed
      ? 'All the tests pass now.'
      : 'The tests still fail. Ask me again, and I will propose what is left.',
  };
}

function* elsewhere(files: string[]): ScriptRun {
  return `${yield* runTestsOf(files)}\n\nI am a script, and know a fix only for the sample project. A real model can take it from here.`;
}

export function* fix(): ScriptRun {
  const files = yield* lookAround();
  const found = yield* investigate(files);
  if (!found) return yield* elsewhere(files);
  return (found.length > 0 ? yield* repair(found) : undefined) ?? (yield* verify()).words;
}

export function* planAndFix(): ScriptRun {
  const files = yield* lookAround();
  const found = yield* investigate(files);
  const steps = ['Read the project', ...(found?.length ? [`Fix the sums in ${path}`] : []), 'Run the tests'];
  const update = (text: string, done: number): ReturnType<typeof call> =>
    call(text, 'update_plan', {
      plan: steps.map((step, index) => ({
        step,
        status: index < done ? 'completed' : index === done && text === '' ? 'in_progress' : 'pending',
      })),
    });

  const approval = yield* update('Here is my plan.', 1);
  if (approval.failed) return setback(approval);
  if (!found) {
    const words = yield* elsewhere(files);
    yield* call('', 'update_plan', { plan: [] });
    return words;
  }
  if (found.length > 0) {
    const trouble = yield* repair(found);
    if (trouble) return trouble;
    yield* update('', 2);
  }
  const { passed, words } = yield* verify();
  if (passed) yield* update('', steps.length);
  return words;
}
