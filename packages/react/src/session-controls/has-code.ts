/** By its field and not its class, so that a host's own callback can refuse as the server does. */
export function hasCode(refusal: unknown, code: string): boolean {
  return Object(refusal).code === code;
}
