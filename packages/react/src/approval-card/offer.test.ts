import { expect, test } from 'vitest';
import { flows } from './flow.ts';
import { answerOf, offersOf } from './offer.ts';
import { delegated, edit, forcePush, questionOf, site, sql } from './stories/calls.fixtures.ts';

const ids = (flow, call) => offersOf(flow, questionOf(call), {}).map(({ id }) => id);

test.each(Object.entries(flows))('%s offers nothing that the runtime does not', (_, flow) => {
  const plain = (offered: string[]) => offered.filter((id) => !/^deny-(reason|stop)$/.test(id)).sort();
  expect(plain(ids(flow, sql))).toEqual(['allow', 'deny']);
  expect(plain(ids(flow, delegated))).toEqual(['allow', 'allow-similar-run', 'deny']);
});

test('the standard flow reaches every choice that the runtime offers', () => {
  const approval = questionOf(edit);
  const answers = offersOf(flows.standard, approval, {}).map((offer) => answerOf(offer, approval, {}));
  for (const { rules: _, confirm: __, ...choice } of approval.choices) {
    expect(answers).toContainEqual({ digest: approval.digest, ...choice });
  }
});

test('simple stops the turn where it can, and confirms a whole tool only at high risk', () => {
  const simple = (approval) => offersOf(flows.simple, approval, {});
  const low = questionOf(site);
  expect(simple(low)).toMatchObject([{ stop: true }, { confirm: false }, {}]);
  expect(simple({ ...low, risk: 'high' })[1].confirm).toBe(true);
  const unstoppable = { ...questionOf(forcePush), choices: [{ decision: 'deny' }] };
  expect(simple(unstoppable)).toMatchObject([{ id: 'deny', stop: undefined }]);
});

test('a changed draft is never remembered, no hunks is no yes, and a no carries no change', () => {
  const approval = questionOf(edit);
  const open = (draft) => offersOf(flows.scoped, approval, draft).filter(({ blocked }) => !blocked);
  expect(open({ hunks: [1] }).map(({ id }) => id)).toEqual(['allow', 'deny']);
  expect(open({ input: {} }).map(({ id }) => id)).toEqual(['allow', 'deny']);
  const [deny, ...others] = open({ hunks: [] });
  expect(others).toEqual([]);
  expect(answerOf(deny, approval, { hunks: [1], input: {}, reason: ' ' })).toEqual({
    digest: edit.digest,
    decision: 'deny',
  });
});
