import { convertToModelMessages, safeValidateUIMessages, streamText } from 'ai';
import { accountOf } from '../../../lib/login.ts';

export async function POST(request: Request): Promise<Response> {
  const account = await accountOf(request);
  if (!account) return new Response('Sign in first.', { status: 401 });
  const body = await request.json().catch(() => undefined);
  const history = await safeValidateUIMessages({ messages: body?.messages });
  if (!history.success) return new Response('The body holds no valid messages.', { status: 400 });

  // The history comes from the browser and is not trusted. An answer comes only through Countersign's socket.
  const assistant = await assistantFor(account);
  const messages = await convertToModelMessages(history.data, { tools: assistant.tools });
  // With no abortSignal, a question outlives a reload of the page.
  return streamText({ ...assistant, messages }).toUIMessageStreamResponse();
}
