import { CountersignError } from '../countersign-error.ts';
import { copyJson } from '../json.ts';
import type { ToolOutput } from '../tools/tool.ts';
import { displayPath } from '../workspace/paths.ts';
import { reconcileChanges } from '../workspace/writer.ts';
import { type Ending, failure, Shutdown } from './ending.ts';
import type { HeldCall } from './held-call.ts';
import { acceptOutput } from './output.ts';
import { toolScope } from './tool-context.ts';

const done = (text: string): Ending => ({ status: 'done', text });

/** The ending if the effect happened, false if it did not, undefined if nobody can tell. */
async function findOut(held: HeldCall): Promise<Ending | false | undefined> {
  const { core } = held;
  const { call, ledger } = held.record;
  const tool = core.runtime.tools.find(call.tool, ledger.version);
  if (tool?.reconcile) {
    const { context, saveValues } = toolScope(held, tool, call.effects);
    const input = tool.input.parse(copyJson(call.input));
    const output: ToolOutput | false | undefined = await tool.reconcile({ ...context, input });
    return output === false || output === undefined
      ? output
      : { ...acceptOutput(tool, output, core.runtime.settings.limits), alongside: saveValues };
  }
  if (!ledger.changes) return undefined;
  const landed = await reconcileChanges(
    ledger.changes.flatMap(({ realPath, from, before, after }) => [
      { realPath, before: from ? null : (before?.hash ?? null), after: after?.hash ?? null },
      ...(from ? [{ realPath: from.realPath, before: before?.hash ?? null, after: null }] : []),
    ]),
  );
  const paths = ledger.changes.map(({ path }) => displayPath(core.workspace, path));
  return landed && done(`The runtime stopped during this call, after it had written ${paths.join(', ')}.`);
}

/** Ends a call whose process died between "started" and the receipt. It is never run again. */
export async function reconcile(held: HeldCall): Promise<void> {
  const found = await held.guard(findOut(held)).catch(() => undefined);
  if (found === undefined && held.interruption instanceof Shutdown) return;
  if (found) return held.end({ ...found, reconciled: true });
  const error =
    found === false
      ? new CountersignError(
          'interrupted',
          'The runtime stopped before this call had any effect. Make a new call to try again.',
          { retryable: true },
        )
      : new CountersignError(
          'unknown-outcome',
          'The runtime stopped during this call, and it may or may not have had its effect. Check before you repeat it.',
        );
  return held.end({ ...failure(error), reconciled: found === false || undefined });
}
