import { existsSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { fixture } from '../../../../test/support/fixture.ts';
import { allowProbe, probe } from '../../../../test/support/probe.ts';

const edit = (from: string, to: string, path = 'f') => ({ path, old_string: from, new_string: to });

describe('asking', () => {
  it('waits for a yes, then runs', async () => {
    const { session, workspace, read } = await fixture();
    const result = session.call('write_file', { path: 'hello.txt', content: 'hi\n' }, { callId: 'c' });
    const [approval] = await session.pending();
    expect(approval).toMatchObject({ callId: 'c', summary: 'Create hello.txt', preview: { kind: 'diff' } });
    expect(existsSync(join(workspace, 'hello.txt'))).toBe(false);

    await session.answer(approval.id, { digest: approval.digest, decision: 'allow' });
    expect(await result).toMatchObject({ status: 'done', receipt: { callId: 'c', digest: approval.digest } });
    expect(read('hello.txt')).toBe('hi\n');
    expect(await session.pending()).toEqual([]);
  });

  it("shows a host's tool by its input, as it was when the call was made", async () => {
    const { tool, runs } = probe();
    const { session, answer } = await fixture({ tools: [tool] });
    const input = { n: 1 };
    const result = session.call('probe', input);
    input.n = 1_000_000;
    expect((await answer()).preview).toEqual({ kind: 'fields', fields: { n: 1 } });
    await result;
    expect(runs).toEqual([{ n: 1 }]);
  });

  it('asks again when the file changes under its card, and keeps the change', async () => {
    const { session, answer, question, read, write } = await fixture({ files: { f: 'one\n' } });
    const result = session.call('edit_file', edit('one', 'two'));
    const first = await question();
    write({ f: 'one\nmine\n' });
    await answer({ remember: { scope: 'session', match: 'similar' } });

    const second = await question();
    expect(second).toMatchObject({ askedAgain: true });
    expect(second.digest).not.toBe(first.digest);
    expect(read('f')).toBe('one\nmine\n');
    await expect(session.answer(first.id, { digest: first.digest, decision: 'allow' })).rejects.toThrow(
      /changed/,
    );
    await answer();
    expect((await result).status).toBe('done');
    expect(read('f')).toBe('two\nmine\n');
  });

  it('asks again when a symlink is turned to another file with the same contents', async () => {
    const { session, workspace, answer, question, read } = await fixture({ files: { a: 'one', b: 'one' } });
    symlinkSync('a', join(workspace, 'f'));
    session.call('edit_file', edit('one', 'two'));
    await question();
    rmSync(join(workspace, 'f'));
    symlinkSync('b', join(workspace, 'f'));
    await answer();
    expect((await question()).preview.files[0].path).toBe('b');
    expect([read('a'), read('b')]).toEqual(['one', 'one']);
  });

  it('lands every one of many allowed edits to one file', async () => {
    const lines = Array.from({ length: 30 }, (_, n) => `<${n}>`);
    const { session, read } = await fixture({ files: { f: lines.join('\n') }, mode: 'full-access' });
    const results = await Promise.all(lines.map((line) => session.call('edit_file', edit(line, `${line}!`))));
    expect(results.map(({ status }) => status)).toEqual(lines.map(() => 'done'));
    expect(read('f')).toBe(lines.map((line) => `${line}!`).join('\n'));
  });

  it('tells nothing of a guarded file through the error of a plan', async () => {
    const rules = [{ action: 'deny', path: 'private/**' }];
    const files = { '.env': 'KEY = hidden\n', 'private/f': 'KEY = hidden\n' };
    const { session, answer } = await fixture({ files, rules });
    const nearMiss = (path: string) => edit('KEY  =  hidden', 'x', path);

    const denied = await session.call('edit_file', nearMiss('private/f'));
    const checked = await session.check('edit_file', nearMiss('.env'));
    const asked = session.call('edit_file', nearMiss('.env'));
    expect((await answer({ decision: 'deny' })).willFail).toBeDefined();
    expect([denied.status, checked.verdict, (await asked).status]).toEqual(['denied', 'ask', 'denied']);
    expect(JSON.stringify([denied, checked, await asked])).not.toMatch(/hidden|match/i);
  });

  it('expires a question only when the host sets a time, and that is a no', async () => {
    const { tool, runs } = probe();
    const { session } = await fixture({ tools: [tool], expireAfterMs: 20 });
    expect(await session.call('probe')).toMatchObject({ status: 'expired' });
    expect(runs).toEqual([]);
  });

  it('tells the host of each question, and survives a hook that throws', async () => {
    const told = [];
    const errors = [];
    const onApproval = (approval) => {
      told.push(approval.summary);
      throw new Error('no mail today');
    };
    const logger = { info() {}, error: (fields) => errors.push(fields.error) };
    const { session, answer } = await fixture({ tools: [probe().tool], onApproval, logger });
    const result = session.call('probe');
    await answer();
    expect([(await result).status, told, errors]).toEqual(['done', ['Use probe'], ['no mail today']]);
  });
});

describe('refusing', () => {
  const cyclic = { self: {} };
  cyclic.self = cyclic;
  it.each([
    ['an unknown tool', 'nothing', {}, 'unknown-tool', /read_file/],
    ['an unknown version', 'probe@9', {}, 'unknown-tool', /versions are: 1/],
    ['an unknown key', 'probe', { m: 1 }, 'invalid-input', /"m"/],
    ['a wrong type', 'probe', { n: 'one' }, 'invalid-input', /n: /],
    ['what JSON cannot hold', 'probe', { n: 1n }, 'invalid-input', /not JSON/],
    ['endless nesting', 'probe', cyclic, 'too-large', /64 levels/],
    ['a huge input', 'probe', { n: 'x'.repeat(17 * 2 ** 20) }, 'too-large', /bytes/],
  ])('%s is a result that names the cause', async (_, name, input, code, message) => {
    const { tool, runs } = probe();
    const { session } = await fixture({ tools: [tool], rules: allowProbe });
    expect(await session.call(name, input)).toMatchObject({
      status: 'failed',
      error: { code },
      text: expect.stringMatching(message),
    });
    expect((await session.check(name, input)).verdict).toBe('deny');
    expect(runs).toEqual([]);
  });

  it.each([
    ['says no', () => false],
    ['gives a reason', () => 'closed today'],
    ['says nothing', () => undefined],
    ['throws', () => Promise.reject(new Error('postgres://secret'))],
  ])('runs nothing when authorize %s', async (_, authorize) => {
    const { tool, runs } = probe();
    const logger = { info() {}, error() {} };
    const { session } = await fixture({ tools: [tool], mode: 'full-access', authorize, logger });
    const result = await session.call('probe');
    expect([result.status, runs]).toEqual(['denied', []]);
    expect(result.text).not.toContain('secret');
  });

  it('asks authorize again after the yes', async () => {
    const { tool, runs } = probe();
    let open = true;
    const { session, question, answer } = await fixture({ tools: [tool], authorize: () => open });
    const result = session.call('probe');
    await question();
    open = false;
    await answer();
    expect([(await result).status, runs]).toEqual(['denied', []]);
  });

  it('refuses more open calls than the limit', async () => {
    const { session } = await fixture({ tools: [probe().tool], limits: { openCalls: 2 } });
    session.call('probe');
    session.call('probe');
    expect((await session.call('probe')).error).toMatchObject({ code: 'too-many-calls', retryable: true });
    expect(await session.pending()).toHaveLength(2);
  });

  it.each([
    [{ mode: 'yolo' }, /mode/],
    [{ rule: [] }, /"rule"/],
    [{ rules: [{ action: 'allow', paht: 'src' }] }, /paht/],
    [{ workspace: '/no/such/folder' }, /not a folder/],
    [{ tools: [{ name: 'bare', execute() {} }] }, /defineTool/],
  ])('does not start with %j', async (options, message) => {
    await expect(fixture(options)).rejects.toThrow(message);
  });

  it('does not start with its data inside the workspace', async () => {
    const { open, workspace } = await fixture();
    await expect(open({ dataDir: join(workspace, '.data') })).rejects.toThrow(/inside/);
    expect(existsSync(join(workspace, '.data'))).toBe(false);
  });
});

it('checks a call without running or recording it', async () => {
  const { tool, runs } = probe();
  const { session, runtime } = await fixture({ tools: [tool] });
  const { verdict, because, similar } = await session.check('probe');
  expect([verdict, because.step, runs]).toEqual(['ask', 8, []]);
  expect([(await runtime.audit.list()).rows, (await session.history()).calls]).toEqual([[], []]);
  await session.grant(similar, 'session');
  expect((await session.check('probe')).verdict).toBe('allow');
});
