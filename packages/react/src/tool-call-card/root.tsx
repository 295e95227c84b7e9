'use client';
import type { Call, RewindResult } from '@countersign/protocol';
import { type ComponentType, forwardRef, useState } from 'react';
import type { LoadRows } from '../diff-preview/index.ts';
import { createPartContext, type Part, type PartProps } from '../primitives/parts.ts';
import { useAction } from '../primitives/use-action.ts';
import { type Disclosure, type DisclosureOptions, useDisclosure } from '../primitives/use-disclosure.ts';
import { useCall, useConnection, useOutput } from '../provider/hooks.ts';
import { useApprover } from '../provider/use-approver.ts';
import { useQuery } from '../provider/use-query.ts';
import { type Translate, useStrings } from '../strings/strings.tsx';
import { toolCallCardStrings } from './strings.ts';

export interface ToolViewProps {
  /** With its whole input and result. */
  call: Call;
}

export type Undone = Pick<RewindResult, 'files' | 'kept'>;

export interface ToolCallOptions extends DisclosureOptions {
  /** A call of the provider's session. */
  callId?: string;
  /** Or the call itself, which needs no provider. */
  call?: Call;
  /** What it has printed so far, while it runs. */
  output?: string;
  /** Whose decisions read "by you". Defaults to the connection's principal. */
  userId?: string;
  /** A host's own view of a result, by tool name. */
  views?: Readonly<Record<string, ComponentType<ToolViewProps>>>;
  loadRows?: LoadRows;
  onCancel?(call: Call): unknown;
  onUndo?(call: Call): Promise<Undone | undefined> | Undone | undefined;
}

export interface ToolCall extends Disclosure, Pick<ToolCallOptions, 'userId' | 'views' | 'loadRows'> {
  call: Call;
  output: string;
  /** A large input or result is still on its way. */
  loading: boolean;
  /** Each is absent when it cannot be done, or not by this person. */
  cancel?(): void;
  undo?(): void;
  disabled: boolean;
  /** What the last undo from this card put back and left alone. */
  undone?: Undone;
  error?: string;
  t: Translate<typeof toolCallCardStrings>;
}

const context = /* @__PURE__ */ createPartContext<ToolCall>('ToolCallCard.Root');

/** The state of the nearest `ToolCallCard.Root`, for parts of a host's own. */
export function useToolCall(): ToolCall {
  return context.use();
}

/** Events leave out a large input or result, which is fetched only for a card that is open. */
function useWholeCall(
  call: Call | undefined,
  open: boolean,
): { whole?: Call; loading: boolean; error?: Error } {
  const callId = call?.id ?? '';
  const { data, error, loading } = useQuery(
    'calls.get',
    { callId },
    {
      enabled: open && !!call?.partial,
      refreshOn: (event) => event.type === 'call' && event.call.id === callId,
    },
  );
  if (!call || !data) return { whole: call, loading, error };
  const current = data.status === call.status;
  const whole = current ? { ...call, input: data.input, result: data.result, partial: false } : call;
  return { whole, loading: !current && !error, error };
}

/** Renders nothing for a call that the session does not have. */
export const Root: Part<'div', ToolCallOptions> = /* @__PURE__ */ forwardRef(function Root(
  props: PartProps<'div', ToolCallOptions>,
  ref,
) {
  const { callId, call: given, output: givenOutput, userId, views, loadRows, ...rest } = props;
  const { open, defaultOpen, onOpenChange, onCancel, onUndo, ...element } = rest;
  const t = useStrings(toolCallCardStrings);
  const { request, offline } = useApprover();
  const { principal } = useConnection();
  const known = useCall(callId);
  const liveOutput = useOutput(given?.id ?? callId);
  const output = givenOutput ?? liveOutput;

  // Output opens the card, and the end of the call does not close it under someone who is reading.
  const [printed, setPrinted] = useState(false);
  if (output && !printed) setPrinted(true);
  const disclosure = useDisclosure({ open, defaultOpen: defaultOpen ?? printed, onOpenChange });
  const { whole: call, loading, error } = useWholeCall(given ?? known, disclosure.open);
  const action = useAction();
  const [undone, setUndone] = useState<Undone>();
  if (!call) return null;

  const cancel = onCancel ?? (request && (() => request('calls.cancel', { callId: call.id })));
  const undo = onUndo ?? (request && (() => request('calls.undo', { callId: call.id })));
  const ended = !['planning', 'waiting', 'running'].includes(call.status);
  const value: ToolCall = {
    ...{ ...disclosure, call, output, loading, undone, views, loadRows, t },
    userId: userId ?? principal?.id,
    cancel: cancel && !ended ? () => action.run(() => cancel(call)) : undefined,
    undo:
      undo && call.undo === 'available'
        ? () => action.run(async () => setUndone(await undo(call)))
        : undefined,
    disabled: offline || action.busy,
    error: action.error ?? error?.message,
  };
  return (
    <context.Provider value={value}>
      <div
        data-cs-part="root"
        data-call-id={call.id}
        data-status={call.status}
        data-state={disclosure.open ? 'open' : 'closed'}
        {...element}
        ref={ref}
      />
    </context.Provider>
  );
});
