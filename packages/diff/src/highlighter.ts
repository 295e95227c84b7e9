import { createShikiPrimitive, type LanguageRegistration } from 'shiki/core';
import { createJavaScriptRegexEngine } from 'shiki/engine/javascript';
import { EncodedTokenMetadata } from 'shiki/textmate';
import type { Grammar, Highlighter } from './grammar.ts';
import { languageOf } from './language.ts';
import { type SyntaxKind, syntaxKinds } from './syntax.ts';

export type GrammarTable = Record<string, () => Promise<{ default: LanguageRegistration[] }>>;

/** TextMate scopes by kind. Rows carry kinds rather than colours, so one answer serves light and dark. */
const scopes: Record<SyntaxKind, string[]> = {
  plain: [
    'meta.template.expression',
    'meta.embedded',
    'meta.jsx.children',
    'variable.parameter',
    'string variable',
    'keyword.operator.type.annotation',
    'storage.modifier.import',
    'storage.modifier.package',
  ],
  comment: ['comment', 'punctuation.definition.comment', 'string.comment', 'markup.quote'],
  keyword: ['keyword', 'storage', 'punctuation.definition.template-expression', 'markup.deleted'],
  string: ['string', 'markup.underline.link'],
  constant: [
    'constant',
    'support',
    'variable.language',
    'variable.other.constant',
    'variable.other.enummember',
    'entity.other.attribute-name',
    'meta.property-name',
    'markup.heading',
    'entity.name.section',
    'markup.inline.raw',
  ],
  function: ['entity.name.function', 'support.function', 'meta.diff.range'],
  type: ['entity.name', 'entity.other.inherited-class', 'punctuation.definition.list.begin.markdown'],
  tag: ['entity.name.tag', 'support.class.component', 'support.type.property-name.json', 'markup.inserted'],
};

/** A theme can only speak in colours, so each kind is written as the colour whose value is its position. */
const asColour = (kind: SyntaxKind): string => `#${String(syntaxKinds.indexOf(kind)).padStart(6, '0')}`;

const theme = {
  name: 'kinds',
  fg: asColour('plain'),
  bg: '#ffffff',
  settings: syntaxKinds.map((kind) => ({ scope: scopes[kind], settings: { foreground: asColour(kind) } })),
};

/** A line that takes longer than this many milliseconds keeps the colours found so far. */
const lineTime = 2000;

/**
 * The same text, in one byte a character if it can be. A single dash or emoji makes V8 hold all the lines of a file
 * in two, and it would compile each pattern of the grammar once more for those.
 */
const narrowed = (text: string): string => JSON.parse(JSON.stringify(text));

/** Loads each grammar of the table when a file first needs it. */
export function createHighlighter(table: GrammarTable): Highlighter {
  // The WebAssembly engine fails a strict CSP, and takes some 45 MB for each large grammar.
  const engine = createJavaScriptRegexEngine({ forgiving: true });
  const shiki = createShikiPrimitive({ engine, themes: [theme], langs: [], warnings: false });
  const kinds = shiki.setTheme(theme.name).colorMap.map((colour) => Number(colour.slice(1)));
  const grammars = new Map<string, ReturnType<Highlighter['grammarFor']>>();

  async function load(language: string): Promise<Grammar> {
    const { default: registrations } = await (table[language] as GrammarTable[string])();
    shiki.loadLanguageSync(registrations);
    const textMate = shiki.getLanguage(language);
    return (text, state) => {
      const { tokens, ruleStack, stoppedEarly } = textMate.tokenizeLine2(narrowed(text), state, lineTime);
      const colours: number[] = [];
      for (let index = 0; index < tokens.length; index += 2) {
        const kind = kinds[EncodedTokenMetadata.getForeground(tokens[index + 1] as number)] ?? 0;
        if (colours.at(-1) === kind) colours.length -= 2;
        colours.push(Math.min(tokens[index + 2] ?? text.length, text.length), kind);
      }
      if (colours.at(-1) === 0) colours.length -= 2;
      return { colours, state: stoppedEarly ? state : ruleStack };
    };
  }

  return {
    grammarFor(path) {
      const language = languageOf(path);
      if (!Object.hasOwn(table, language)) return undefined;
      if (!grammars.has(language)) {
        // Colours are an ornament: a grammar that cannot be fetched leaves the rows plain, and readable.
        const loading = load(language).catch(() => undefined);
        grammars.set(language, loading);
        loading.then((grammar) => grammars.set(language, grammar));
      }
      return grammars.get(language);
    },
  };
}
