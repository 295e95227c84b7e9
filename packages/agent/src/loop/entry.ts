import type { Message } from '@countersign/protocol';
import type { Session } from '@countersign/runtime';
import type { AssistantContent } from 'ai';

/** What the model is told of a call. Images and long texts stay with the call, so a conversation loads quickly. */
export interface Reply {
  text?: string;
  /** The length of a text that is not here. */
  chars?: number;
  failed?: boolean;
  hasImages?: boolean;
}

/** A call as the model made it. It is stored before it is submitted, so a restart repeats it under the same id. */
export interface ProposedCall {
  callId: string;
  tool: string;
  input: unknown;
  /** The id and the name that the provider knows it by. */
  toolCallId: string;
  toolName: string;
  /** Why it is answered without being submitted. */
  refusal?: 'invalid' | 'cap';
  reply?: Reply;
}

/** One answer of the model, with the calls that it made. */
export interface Round {
  /** The position of the newest entry that the model had seen. Later ones may have been stored while it answered. */
  after: number;
  content: Exclude<AssistantContent, string>;
  calls: ProposedCall[];
  /** The model did not get to the end of its answer. */
  cut?: boolean;
}

export interface EntryData {
  /** The run of a subagent that it belongs to. */
  runId?: string;
  round?: Round;
  /** What the model reads in place of the message's text. A notice without it is only for people. */
  told?: string;
}

/** A stored message, with what the agent keeps beside it. */
export interface Entry extends EntryData {
  message: Message;
  internal?: boolean;
}

/** With no position it goes to the end. */
export type NewEntry = Omit<Entry, 'message'> & { message: Omit<Message, 'position'> };

/** The main conversation, or that of one run of a subagent, in the order in which the model met it. */
export async function loadEntries(session: Session, runId?: string): Promise<Entry[]> {
  const place = ({ message, round }: Entry): number => round?.after ?? message.position;
  return (await session.conversation.list<EntryData>())
    .map(({ message, internal, data }): Entry => ({ ...data, message, internal }))
    .filter((entry) => entry.runId === runId)
    .sort((a, b) => place(a) - place(b));
}

export async function saveEntry(session: Session, { message, internal, ...data }: NewEntry): Promise<Entry> {
  return { ...data, internal, message: await session.conversation.put(message, { data, internal }) };
}

/** The position of the person's newest message, or 0. */
export function lastHeard(entries: readonly Entry[]): number {
  return entries.findLast(({ message }) => message.role === 'user')?.message.position ?? 0;
}
