import {
  type CallOptions,
  defineTool,
  type Plan,
  type Result,
  type Runtime,
  type Session,
  type Tool,
} from '@countersign/runtime';
import { type Action, planExternal } from '@countersign/runtime/external';
import type { z } from 'zod';

/** A tool that another program runs. All that the runtime does with a call of it is to say yes or no. */
export interface OutsideTool<Request> {
  name: string;
  request: z.ZodType<Request>;
  /** The answers that the other program cannot be given. */
  accepts: Plan['accepts'];
  describe(request: Request): { actions: Action[]; fields: Record<string, unknown>; confirm?: boolean };
}

/** The other program names its tools as it goes, so each is added when it is first asked about. */
const added = new WeakMap<Runtime, Set<string>>();

function standIn<Request>({ name, request, accepts, describe }: OutsideTool<Request>): Tool {
  return defineTool({
    name,
    description: 'A tool that another program runs, once it is allowed here.',
    unlisted: true,
    input: request,
    async plan(input, context) {
      const { confirm, ...described } = describe(input);
      return { ...(await planExternal({ tool: name, ...described }, context)), accepts, confirm };
    },
    execute: ({ input }) => ({ text: 'Allowed. The agent carries it out itself.', data: input }),
  });
}

/** Puts a request on the path of a call. `done` is a yes, and its `data` is the request that was allowed. */
export function askAbout<Request>(
  runtime: Runtime,
  session: Session,
  tool: OutsideTool<Request>,
  request: Request,
  options: CallOptions,
): Promise<Result & { data?: Request }> {
  const names = added.getOrInsert(runtime, new Set());
  if (!names.has(tool.name)) runtime.addTools([standIn(tool)]);
  names.add(tool.name);
  return session.call<Request>(tool.name, request, options);
}

/** Whether the agent should stop and wait for its person, and not try another way. */
export const endsTurn = ({ status, stop, error }: Result): boolean =>
  stop === true || status === 'cancelled' || status === 'waiting' || error?.code === 'closed';
