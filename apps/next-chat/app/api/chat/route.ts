import { convertToModelMessages, safeValidateUIMessages, streamText } from 'ai';
import { accountOf } from '../../../lib/login.ts';

export async function POST(request: Request): Promise<Response> {
  const account = await accountOf(request);
  if (!account) return new Response('Sign in first.', { status: 401 });
  const body = await request.json().catch(() => undefined);
  const history = await safeValidateUIMessages({ messages: body?.messages });
  if (!history.success) return new Response('The body holds no valid messages.', { status: 400 });

  // The message's id tells a request that was sent again from the same words typed again.
  const assistant = await assistantFor(account, history.data.findLast(({ role }) => role === 'user')?.id);
  // Nothing in this history counts as a yes. Answers come only through Countersign's own socket.
  const messages = await convertToModelMessages(history.data, {
    tools: assistant.tools,
    ignoreIncompleteToolCalls: true,
  });
  // With no abortSignal, a question outlives a reload of the page.
  return streamText({ ...assistant, messages }).toUIMessageStreamResponse();
}
