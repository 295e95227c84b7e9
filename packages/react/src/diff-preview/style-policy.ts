const headers = ['content-security-policy', 'content-security-policy-report-only'];

/** The first of these that a policy has decides on a style element. */
const directives = ['style-src-elem', 'style-src', 'default-src'];

/** Whether one Content Security Policy lets in a style element that has no nonce. */
export function allowsInlineStyles(policy: string): boolean {
  const written = policy
    .toLowerCase()
    .split(';')
    .map((directive) => directive.trim().split(/\s+/));
  const [sources] = directives.flatMap((name) => written.filter(([first]) => first === name));
  // A nonce or a hash switches 'unsafe-inline' off.
  return (
    !sources || (sources.includes("'unsafe-inline'") && !sources.some((one) => /^'(nonce-|sha)/.test(one)))
  );
}

/** A page cannot read the headers that it came with, so it asks its own address for them. */
async function pagePolicies(): Promise<string[]> {
  const tags = document.querySelectorAll<HTMLMetaElement>('meta[http-equiv="content-security-policy" i]');
  const written = Array.from(tags, (tag) => tag.content);
  if (!written.every(allowsInlineStyles)) return written;
  const response = await fetch(location.href, { method: 'HEAD', redirect: 'manual' }).catch(() => undefined);
  return headers.flatMap((name) => response?.headers.get(name)?.split(',') ?? []);
}

function tryStyle(nonce: string | undefined): boolean {
  const style = document.createElement('style');
  if (nonce) style.nonce = nonce;
  document.head.append(style);
  const applied = style.sheet !== null;
  style.remove();
  return applied;
}

/** A refused attempt would be reported as a violation, so one is made only where no policy is seen to refuse it. */
export async function canAddStyles(nonce: string | undefined): Promise<boolean> {
  return (!!nonce || (await pagePolicies()).every(allowsInlineStyles)) && tryStyle(nonce);
}
