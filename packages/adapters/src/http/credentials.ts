/** What the host adds to a request. No model, card or audit row sees it. */
export interface Credentials {
  headers?: Record<string, string>;
  query?: Record<string, string>;
}

/** Shorter values, such as an API's version, would be found in any text. */
const shortestSecret = 6;

/** Each value, and the token in `Bearer token` or `session=token`, in the spellings that a server may echo. */
function spellingsOf(value: string): string[] {
  const tokens = value.split(/;\s*/).map((part) => part.replace(/^\w+ +|^[\w-]+=(?=[^=])/, ''));
  return [value.trim(), ...tokens].flatMap((secret) => {
    const inJson = JSON.stringify(secret).slice(1, -1);
    const inQuery = new URLSearchParams({ '': secret }).toString().slice(1);
    return secret.length < shortestSecret
      ? []
      : [secret, inJson, inJson.replaceAll('/', '\\/'), inQuery, encodeURIComponent(secret)];
  });
}

export function redact(text: string, { headers, query }: Credentials): string {
  const secrets = [...Object.values(headers ?? {}), ...Object.values(query ?? {})].flatMap(spellingsOf);
  return secrets
    .toSorted((a, b) => b.length - a.length)
    .reduce((rest, secret) => rest.replaceAll(secret, '[redacted]'), text);
}
