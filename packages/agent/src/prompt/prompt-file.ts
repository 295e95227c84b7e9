import {
  type CallOptions,
  CountersignError,
  decodeText,
  readFileState,
  type Session,
} from '@countersign/runtime';

const maxBytes = 100_000;

/**
 * The text of the file that a reading call would show, if that call would be allowed with no question. Making the
 * call itself would put a card and an audit row into every round. Undefined when there is no such file.
 */
export async function readForPrompt(
  session: Session,
  tool: 'memory_view' | 'read_file',
  input: unknown,
  caller: Pick<CallOptions, 'requestedBy' | 'subagent'> = {},
): Promise<string | undefined> {
  const { verdict, because, effects, error } = await session.check(tool, input, caller);
  const file = effects.find((effect) => effect.kind === 'read');
  if (verdict !== 'allow' || error || !file)
    throw new CountersignError(
      'not-readable',
      `It may not be read without a question. ${error?.message ?? because.text}`,
    );
  const state = await readFileState(file.realPath);
  if (!state) return undefined;
  if (state.bytes.length > maxBytes)
    throw new CountersignError('too-large', 'It is over the limit of 100 KB.');
  const text = decodeText(state.bytes)?.text;
  if (text === undefined) throw new CountersignError('binary-file', 'It is not text.');
  return text;
}
