import { expect, test } from 'vitest';
import { allowsInlineStyles } from './style-policy.ts';

test.each([
  ["frame-ancestors 'none'", true],
  ["default-src 'self'", false],
  ["default-src 'self'; style-src 'self' 'unsafe-inline'", true],
  [" Default-Src 'Unsafe-Inline' ;", true],
  ["style-src 'unsafe-inline'; style-src-elem 'self'", false],
  ["style-src 'unsafe-inline' 'nonce-abc'", false],
  ["style-src 'unsafe-inline' 'sha256-abc'", false],
])('%s allows a style element: %s', (policy, allowed) => {
  expect(allowsInlineStyles(policy)).toBe(allowed);
});
