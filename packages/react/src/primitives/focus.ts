/** The element that has focus, looking into shadow roots. */
export function focusedElement(): Element | null {
  let focused = document.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  return focused;
}

/** Whether keys pressed in this element are text. A frame may hold a field that cannot be seen from here. */
export function takesText(element: Element | null): boolean {
  return !!element?.matches(
    ':read-write, select, iframe, [role=textbox], input:not([type=checkbox], [type=radio], [type=button], [type=submit])',
  );
}
