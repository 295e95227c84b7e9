'use client';
import {
  type ComponentPropsWithoutRef,
  type ComponentRef,
  createContext,
  createElement,
  type ForwardRefExoticComponent,
  forwardRef,
  type JSX,
  type PropsWithoutRef,
  type Provider,
  type Ref,
  type RefAttributes,
  type RefCallback,
  type SyntheticEvent,
  useCallback,
  useContext,
} from 'react';

type Tag = keyof JSX.IntrinsicElements;
type DataAttributes = { [name: `data-${string}`]: string | number | boolean | undefined };

export type PartProps<Element extends Tag, Own = unknown> = Omit<
  ComponentPropsWithoutRef<Element>,
  keyof Own
> &
  Own;
export type Part<Element extends Tag, Own = unknown> = ForwardRefExoticComponent<
  PropsWithoutRef<PartProps<Element, Own>> & RefAttributes<ComponentRef<Element>>
>;

export interface PartContext<Value> {
  Provider: Provider<Value | undefined>;
  /** Throws outside the root, and names it. */
  use(): Value;
}

export function createPartContext<Value>(root: string): PartContext<Value> {
  const Context = createContext<Value | undefined>(undefined);
  // biome-ignore lint/correctness/noComponentHookFactories: called once for each root, as its module loads
  function usePartContext(): Value {
    const value = useContext(Context);
    if (value === undefined) throw new Error(`This part must be inside ${root}.`);
    return value;
  }
  return { Provider: Context.Provider, use: usePartContext };
}

/**
 * An unstyled element that forwards its ref and carries `data-cs-part`. `useProps` is a hook that turns the
 * given props into the element's, or into null when there is nothing to show.
 */
export function part<Element extends Tag, Own = unknown>(
  tag: Element,
  name: string,
  useProps: (props: PartProps<Element, Own>) => (ComponentPropsWithoutRef<Element> & DataAttributes) | null,
): Part<Element, Own> {
  // biome-ignore lint/correctness/noComponentHookFactories: called once for each part, as its module loads
  const Component = forwardRef<ComponentRef<Element>, PartProps<Element, Own>>((given, ref) => {
    const props = useProps(given as PartProps<Element, Own>);
    return props && createElement(tag, { 'data-cs-part': name, ...props, ref });
  });
  Component.displayName = name;
  return Component;
}

/** The host's handler runs first, and may prevent ours. */
export function composeHandlers<Event extends SyntheticEvent>(
  theirs: ((event: Event) => void) | undefined,
  ours: (event: Event) => void,
): (event: Event) => void {
  return (event) => {
    theirs?.(event);
    if (!event.defaultPrevented) ours(event);
  };
}

export function useComposedRef<Node>(first: Ref<Node> | undefined, second: Ref<Node>): RefCallback<Node> {
  return useCallback(
    (node) => {
      for (const ref of [first, second]) {
        if (typeof ref === 'function') ref(node);
        else if (ref) ref.current = node;
      }
    },
    [first, second],
  );
}

export function classNames(...names: (string | false | undefined)[]): string {
  return names.filter(Boolean).join(' ');
}
