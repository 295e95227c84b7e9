import type { RequestOutput } from '@countersign/protocol';
import type { ReactNode } from 'react';

export type Model = RequestOutput<'turns.model'>;

export const isScripted = (model: Model): boolean => model.provider === 'scripted';

export function Welcome({ model }: { model: Model | undefined }): ReactNode {
  return (
    <div className="welcome">
      <img src="/icon.svg" alt="" width={40} height={40} />
      <h2>Nothing runs without your yes</h2>
      <p>
        {model
          ? 'The agent may look around by itself. An edit or a command waits here, on a card that shows exactly what it will do.'
          : "Your agent's calls will appear here. An edit or a command waits on a card that shows exactly what it will do."}
      </p>
      {model && isScripted(model) && (
        <p>This agent is a script, and needs no key. Its tools, and the files that they change, are real.</p>
      )}
    </div>
  );
}
