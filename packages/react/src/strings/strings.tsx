'use client';
import type { Phrase } from '@countersign/protocol';
import { fillTemplate } from '@countersign/protocol/view';
import { createContext, type ReactNode, useCallback, useContext, useMemo } from 'react';

export type StringValues = Phrase['values'];
/** Text with `{name}` holes, or a function where grammar depends on the values. */
export type Template = string | ((values: StringValues) => string);
/** By key: the kit's own strings, and the `phrase` keys of the runtime. */
export type Strings = Readonly<Record<string, Template>>;
export type Translate<Defaults> = (key: keyof Defaults & string, values?: StringValues) => string;

interface Language {
  strings: Strings;
  locale?: string;
}

const LanguageContext = /* @__PURE__ */ createContext<Language>({ strings: {} });

export interface StringsProviderProps extends Partial<Language> {
  children?: ReactNode;
}

/** Replaces strings for the components inside it. It needs no connection, and it nests. */
export function StringsProvider({ strings, locale, children }: StringsProviderProps): ReactNode {
  const outer = useContext(LanguageContext);
  const language = useMemo(
    () => ({ strings: { ...outer.strings, ...strings }, locale: locale ?? outer.locale }),
    [outer, strings, locale],
  );
  return <LanguageContext.Provider value={language}>{children}</LanguageContext.Provider>;
}

const fill = (template: Template, values: StringValues): string =>
  typeof template === 'string' ? fillTemplate(template, values) : template(values);

/** A component's strings: the host's where it gave one, else these defaults. */
export function useStrings<Defaults extends Strings>(defaults: Defaults): Translate<Defaults> {
  const { strings } = useContext(LanguageContext);
  return useCallback(
    (key, values = {}) => fill(strings[key] ?? defaults[key] ?? key, values),
    [strings, defaults],
  );
}

/** Gives a sentence of the runtime in the host's words, or else in the English that came with it. */
export function usePhrase(): (phrase: Phrase | undefined, english: string) => string {
  const { strings } = useContext(LanguageContext);
  return useCallback(
    (phrase, english) => {
      const template = phrase && Object.hasOwn(strings, phrase.key) && strings[phrase.key];
      return template ? fill(template, phrase.values) : english;
    },
    [strings],
  );
}

/** For `Intl`. Undefined means the browser's own. */
export function useLocale(): string | undefined {
  return useContext(LanguageContext).locale;
}

/** An English template that depends on `count`. */
export function plural(one: string, other: string): Template {
  return (values) => fillTemplate(values.count === 1 ? one : other, values);
}
