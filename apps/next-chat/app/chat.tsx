'use client';
import { useChat } from '@ai-sdk/react';
import { ApprovalCard, ToolCallCard } from '@countersign/react';
import type { Result } from '@countersign/runtime';
import { isToolUIPart, type UIMessage } from 'ai';
import type { ReactNode } from 'react';

function Part({ part }: { part: UIMessage['parts'][number] }): ReactNode {
  if (part.type === 'text') return <p>{part.text}</p>;
  // Once a call has ended, its receipt names it. Until then its question is on the ApprovalCard.
  const receipt = isToolUIPart(part) ? (part.output as Result | undefined)?.receipt : undefined;
  return receipt && <ToolCallCard callId={receipt.callId} />;
}

export function Chat(): ReactNode {
  const { messages, sendMessage, status, error } = useChat();
  const busy = status === 'submitted' || status === 'streaming';
  return (
    <>
      <main>
        <div className="messages">
          <p className="muted">
            The model is a script that adds what you type to notes.md. The edit is real.
          </p>
          {messages.map(({ id, role, parts }) => (
            <article key={id} className={role}>
              {parts.map((part, index) => (
                // biome-ignore lint/suspicious/noArrayIndexKey: parts have no ids, and are only ever appended
                <Part key={index} part={part} />
              ))}
            </article>
          ))}
          <ApprovalCard />
          {error && <p role="alert">{error.message}</p>}
        </div>
      </main>
      <form className="composer" action={(form) => void sendMessage({ text: String(form.get('text')) })}>
        <input
          name="text"
          aria-label="Message"
          placeholder="Something to note down"
          autoComplete="off"
          required
        />
        <button type="submit" disabled={busy}>
          Send
        </button>
      </form>
    </>
  );
}
