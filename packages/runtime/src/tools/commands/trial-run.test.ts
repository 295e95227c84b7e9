import { execFileSync } from 'node:child_process';
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fixture, temporaryFolder, writeFiles } from '../../../../../test/support/fixture.ts';

const files = {
  'edit.txt': 'one\r\ntwo\r\n',
  'delete.txt': 'gone\n',
  'old.txt': 'moved\n',
  'tool.sh': 'echo\n',
  'tree/a.txt': 'a\n',
  'tree/deep/b.txt': 'b\n',
};

/** Every entry with its mode and contents. */
function snapshot(folder: string) {
  const entries = readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => {
    const path = join(folder, name);
    const stats = lstatSync(path);
    const content = stats.isFile() ? readFileSync(path, 'hex') : stats.isSymbolicLink() && readlinkSync(path);
    return [name, `${stats.mode.toString(8)} ${content}`];
  });
  return Object.fromEntries(entries);
}

async function preview(command: string, more = {}, options = {}) {
  const made = await fixture({ sandbox: 'required', files, ...options });
  const result = made.session.call('run_command', { command, ...more });
  await made.session.trial((await made.question()).id);
  const { trial } = await made.question();
  if (!trial) throw new Error('The approval has no trial.');
  return { ...made, result, trial };
}

test.each([
  [
    'edits, creates, deletes and renames',
    'sed -i s/two/2/ edit.txt; echo hi > new.txt; rm delete.txt; mv old.txt moved.txt',
  ],
  ['modes, links and binary files', "chmod +x tool.sh; ln -s edit.txt link; printf '\\0\\377' > data.bin"],
  ['a folder that is moved', 'mv tree grove'],
  [
    'a folder that is removed and made again',
    'rm -r tree; mkdir -p tree/deep empty; echo c > tree/deep/c.txt',
  ],
  [
    'files and folders that change places',
    'rm -r tree old.txt; echo file > tree; mkdir old.txt; echo x > old.txt/x',
  ],
])('applying a trial gives what a real run gives: %s', async (_, command) => {
  const real = temporaryFolder();
  writeFiles(real, files);
  const untouched = snapshot(real);
  execFileSync('bash', ['-c', command], { cwd: real });

  const { workspace, trial, answer, result } = await preview(command);
  expect(trial).toMatchObject({ exitCode: 0 });
  expect(trial.incomplete).toBeUndefined();
  expect(snapshot(workspace)).toEqual(untouched);
  await answer({ trial: trial.id });
  expect((await result).status).toBe('done');
  expect(snapshot(workspace)).toEqual(snapshot(real));
});

test('shows the output and each change, and does not run the command a second time', async () => {
  const command =
    'sed -i s/two/2/ edit.txt; rm delete.txt; mv old.txt moved.txt; touch tool.sh; date +%N | tee new.txt';
  const { trial, answer, result, read } = await preview(command);
  expect(trial.files.map(({ path, status }) => [path, status])).toEqual([
    ['delete.txt', 'deleted'],
    ['edit.txt', 'modified'],
    ['moved.txt', 'renamed'],
    ['new.txt', 'added'],
  ]);
  await answer({ trial: trial.id });
  expect((await result).text).toContain(trial.output.trim());
  expect(read('new.txt')).toBe(trial.output);
});

test('in a repository, a trial shows only what the command changed', async () => {
  const { session, workspace, question } = await fixture({ sandbox: 'required', files });
  execFileSync('bash', ['-c', 'git init -q --template= && git add -A && touch edit.txt'], { cwd: workspace });
  const untouched = snapshot(workspace);
  void session.call('run_command', { command: 'git status --short; echo more >> old.txt' });
  await session.trial((await question()).id);
  expect((await question()).trial?.files.map((file) => file.path)).toEqual(['old.txt']);
  expect(snapshot(workspace)).toEqual(untouched);
});

test('applies only the chosen hunks', async () => {
  const { trial, answer, result, read } = await preview('echo more >> edit.txt; echo more >> old.txt');
  await answer({ trial: trial.id, hunks: [1] });
  await result;
  expect([read('edit.txt'), read('old.txt')]).toEqual([files['edit.txt'], 'moved\nmore\n']);
});

test('asks again when a file changed after the trial', async () => {
  const { session, trial, question, write, read } = await preview('sed -i s/two/2/ edit.txt');
  const first = await question();
  write({ 'edit.txt': 'two, saved by the user\n' });
  await session.answer(first.id, { digest: first.digest, decision: 'allow', trial: trial.id });
  await expect.poll(async () => (await session.pending())[0]?.askedAgain).toBe(true);
  expect(read('edit.txt')).toBe('two, saved by the user\n');
});

test('a file that is saved while the trial runs is not overwritten by it', async () => {
  const command = 'cp edit.txt copy; until grep -q saved old.txt; do sleep 0.01; done; mv copy edit.txt';
  const { session, question, write } = await fixture({ sandbox: 'required', files });
  void session.call('run_command', { command }).catch(() => {});
  const running = session.trial((await question()).id);
  await expect
    .poll(() => execFileSync('ps', ['-A', '-o', 'args='], { encoding: 'utf8' }))
    .toContain('grep -q saved');
  write({ 'edit.txt': 'saved', 'old.txt': 'saved' });
  await running;
  expect((await question()).trial?.incomplete).toContain('edit.txt changed while');
});

test('a denied trial leaves nothing behind, and the agent never sees its output', async () => {
  const { session, answer, result, question } = await preview('cat old.txt | tee /tmp/left');
  await answer({ decision: 'deny' });
  expect(JSON.stringify(await result)).not.toContain('moved');
  const later = session.call('run_command', { command: 'test -e /tmp/left' });
  await question();
  await answer();
  expect((await later).data).toMatchObject({ exitCode: 1 });
});

test('the agent learns the exit code, the output and what was left out, however many files there are', async () => {
  const command = 'for n in {1..450}; do : > "$(printf %0250d $n)"; done; echo finished; exit 3';
  const { trial, answer, result } = await preview(command);
  await answer({ trial: trial.id, hunks: trial.files.slice(1).map((_, index) => index + 1) });
  const { text, data } = await result;
  expect(text).toContain(`Not applied: ${'1'.padStart(250, '0')}.`);
  expect(text).toMatch(/449 in all.*code 3\.\nfinished\n$/s);
  expect(data.applied).toHaveLength(449);
});

test('a trial that is too large to apply shows the changes that fit, and names the rest', async () => {
  const { trial } = await preview('truncate -s 65M big.bin; echo more >> old.txt');
  expect(trial.files.map((file) => file.path)).toEqual(['old.txt']);
  expect(trial.incomplete).toContain('not shown: big.bin (added).');
});

test.each([
  ['runs out of time', 'touch a; sleep 60', { timeout_ms: 200 }, 'did not finish'],
  ['asks for the network', 'touch a', { network: true }, 'network'],
  ['writes outside', 'touch a ../outside', {}, 'refused'],
  ['makes a FIFO', 'touch a; mkfifo pipe', {}, 'FIFO'],
])('a trial that %s cannot be applied', async (_, command, more, reason) => {
  const { trial, answer } = await preview(command, more);
  expect(trial.incomplete).toContain(reason);
  expect(trial.files.map((file) => file.path)).toEqual(['a']);
  await expect(answer({ trial: trial.id })).rejects.toThrow();
});
