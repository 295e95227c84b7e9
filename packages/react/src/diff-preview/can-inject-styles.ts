const tried = new Map<string | undefined, boolean>();

/** The page's own nonce, which frameworks put on their scripts, styles or a meta element. */
export function pageNonce(): string | undefined {
  return document.querySelector<HTMLElement>('[nonce]')?.nonce || undefined;
}

/**
 * Whether a style element added to the document would reach this element. A page cannot read its own
 * policy, so this tries once, and a policy that refuses will report that one attempt.
 */
export function canInjectStyles(element: Element, nonce: string | undefined): boolean {
  if (element.getRootNode() !== document) return false;
  if (!tried.has(nonce)) {
    const style = document.createElement('style');
    if (nonce) style.nonce = nonce;
    document.head.append(style);
    tried.set(nonce, style.sheet !== null);
    style.remove();
  }
  return tried.get(nonce) === true;
}
