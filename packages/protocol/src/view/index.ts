// What a browser needs of the protocol at run time. Nothing here may import zod.
import type { Approval, Call } from '../call.ts';
import type { Phrase } from '../phrase.ts';

export const protocolVersion = 1;

/** The open question of a waiting call, with the plan that it asks about. */
export function approvalOf(call: Call): Approval | undefined {
  const { approval, digest, summary, phrase, effects, preview, risk } = call;
  if (!approval || digest === undefined || summary === undefined || !effects || !risk) return undefined;
  const { id: callId, sessionId, tool, input, subagent, partial } = call;
  const plan = { digest, summary, phrase, effects, preview, risk };
  return { ...approval, ...plan, callId, sessionId, tool, input, subagent, partial };
}

/** Replaces each `{name}` of a template. Values are never read as templates themselves. */
export function fillTemplate(template: string, values: Phrase['values']): string {
  return template.replace(/\{(\w+)\}/g, (whole, name: string) =>
    Object.hasOwn(values, name) ? String(values[name]) : whole,
  );
}
