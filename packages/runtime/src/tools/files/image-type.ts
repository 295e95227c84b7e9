const signatures = {
  'image/png': /^89504e470d0a1a0a/,
  'image/jpeg': /^ffd8ff/,
  'image/gif': /^474946383[79]61/,
  'image/webp': /^52494646.{8}57454250/,
};

/** By its first bytes, since a model provider refuses an image whose stated type is wrong. */
export function imageTypeOf(bytes: Buffer): string | undefined {
  const start = bytes.toString('hex', 0, 12);
  return Object.entries(signatures).find(([, signature]) => signature.test(start))?.[0];
}
