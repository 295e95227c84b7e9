'use client';
import { Content, Portal, Root, Title } from '@radix-ui/react-dialog';
import { type CSSProperties, type ReactNode, useEffect, useState } from 'react';
import { commonStrings } from '../strings/common-strings.ts';
import { useStrings } from '../strings/strings.tsx';
import type { DialogProps } from './dialog.tsx';
import { focusedElement } from './focus.ts';
import { closeIcon, Icon } from './icons.tsx';
import { classNames } from './parts.ts';

interface Surroundings {
  container: Element | ShadowRoot;
  attributes: { dir: string; lang?: string; 'data-cs-theme'?: string; style: CSSProperties };
}

/** A portal leaves its ancestors behind, so what they set is carried over. A shadow root holds the stylesheet. */
function surroundingsOf(anchor: HTMLElement): Surroundings {
  const root = anchor.getRootNode();
  const container = root instanceof ShadowRoot ? root : (anchor.closest('dialog') ?? document.body);
  const here = getComputedStyle(anchor);
  const there = getComputedStyle(container instanceof ShadowRoot ? container.host : container);
  const themed = anchor.closest<HTMLElement>('[data-cs-theme]');
  const theme = themed?.contains(container) ? undefined : themed?.dataset.csTheme;
  const variables = [...here]
    .filter((name) => name.startsWith('--cs-'))
    .map((name) => [name, here.getPropertyValue(name)] as const)
    .filter(([name, value]) => theme || value !== there.getPropertyValue(name));
  const lang = anchor.closest<HTMLElement>('[lang]')?.lang;
  return {
    container,
    attributes: { dir: here.direction, lang, 'data-cs-theme': theme, style: Object.fromEntries(variables) },
  };
}

/** Radix finds focus through `document.activeElement`, which stops at a shadow root, and only once it is inside. */
function keepTabInside(layer: HTMLElement, event: KeyboardEvent): void {
  const layers = (layer.getRootNode() as ParentNode).querySelectorAll('[data-cs-layer]');
  if (event.key !== 'Tab' || event.defaultPrevented || layers[layers.length - 1] !== layer) return;
  const stops = [...layer.querySelectorAll<HTMLElement>('*')].filter(
    (element) => element.tabIndex >= 0 && !element.matches(':disabled') && element.checkVisibility(),
  );
  if (event.shiftKey) stops.reverse();
  const focused = focusedElement();
  const ahead = event.shiftKey ? Node.DOCUMENT_POSITION_PRECEDING : Node.DOCUMENT_POSITION_FOLLOWING;
  if (
    focused &&
    layer.contains(focused) &&
    stops.some((stop) => focused.compareDocumentPosition(stop) & ahead)
  ) {
    return;
  }
  event.preventDefault();
  stops[0]?.focus();
}

export function DialogLayer(props: DialogProps & { anchor: HTMLElement }): ReactNode {
  const { title, onClose, onOpen, size = 'medium', bare, role = 'dialog' } = props;
  const t = useStrings(commonStrings);
  const { anchor } = props;
  const [opener] = useState(focusedElement);
  const [{ container, attributes }, setSurroundings] = useState(() => surroundingsOf(anchor));
  const [layer, setLayer] = useState<HTMLElement | null>(null);

  useEffect(() => {
    const observer = new MutationObserver(() => setSurroundings(surroundingsOf(anchor)));
    for (let above = anchor.parentElement; above; above = above.parentElement)
      observer.observe(above, { attributeFilter: ['data-cs-theme', 'dir', 'lang'] });
    return () => observer.disconnect();
  }, [anchor]);

  useEffect(() => {
    if (!layer) return;
    const listening = new AbortController();
    document.addEventListener('keydown', (event) => keepTabInside(layer, event), listening);
    layer.addEventListener('cs-close', () => onClose?.(), listening);
    return () => listening.abort();
  }, [layer, onClose]);

  return (
    <Root open>
      <Portal container={container}>
        <div ref={setLayer} className="cs cs-layer" data-cs-layer={role} data-size={size} {...attributes}>
          {/* Not Radix's overlay, whose scroll lock adds a style element that a strict CSP refuses. */}
          <div
            className="cs-backdrop"
            aria-hidden="true"
            onMouseDown={(event) => event.preventDefault()}
            onClick={onClose}
          />
          <Content
            role={role}
            className={classNames('cs-dialog', props.className)}
            data-bare={bare || undefined}
            aria-modal="true"
            aria-describedby={undefined}
            onInteractOutside={(event) => event.preventDefault()}
            onEscapeKeyDown={() => onClose?.()}
            onOpenAutoFocus={(event) => {
              event.preventDefault();
              const content = event.target as HTMLElement;
              if (onOpen) onOpen(content);
              else if (!content.contains(focusedElement())) content.focus();
            }}
            onCloseAutoFocus={(event) => {
              event.preventDefault();
              // Unless something else, such as the pill, has sent focus on already.
              if (focusedElement() === document.body && opener instanceof HTMLElement) {
                opener.focus({ preventScroll: true });
              }
            }}
          >
            <div className="cs-dialog-header" hidden={bare}>
              <Title className="cs-dialog-title">{title}</Title>
              {props.actions}
              {onClose && !bare && (
                <button
                  type="button"
                  className="cs-button"
                  data-variant="ghost"
                  data-icon=""
                  aria-label={t('common.close')}
                  onClick={onClose}
                >
                  <Icon path={closeIcon} />
                </button>
              )}
            </div>
            {props.children}
          </Content>
        </div>
      </Portal>
    </Root>
  );
}
