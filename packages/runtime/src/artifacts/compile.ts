import type { ArtifactKind } from '@countersign/protocol';
import { decodeHTMLStrict } from 'entities';
import { messageOf } from '../countersign-error.ts';
import { compileError, compileScript } from './compile-script.ts';
import type { Offer } from './options.ts';
import { offeredImports } from './react-files.ts';

export interface Source {
  kind: ArtifactKind;
  content: string;
  offer: Offer;
}

interface Language {
  /** Whether the whole text was entity-encoded. In such a text no raw `<` is left. */
  isEncoded(content: string): boolean;
  /** Throws a compile error. */
  check(content: string, offer: Offer): unknown;
}

const startsWithEncodedTag = (content: string): boolean => /^\s*&(lt|#0*60|#x0*3c);[a-z!?]/i.test(content);

/** Entities inside quotes or comments are the author's own. In an encoded text they also stand outside. */
function outsideQuotes(pattern: RegExp): (content: string) => boolean {
  return (content) => pattern.test(content.replace(/"[^"\n]*"|'[^'\n]*'|`[^`]*`|\/\/.*/g, ''));
}

const script: Language = {
  isEncoded: outsideQuotes(/&(lt|gt|#0*60|#x0*3c);/i),
  check: (content, offer) => compileScript(content, offeredImports(offer)),
};

const hasEncodedDiagramSyntax = outsideQuotes(/[-=.|]&gt;|&lt;[-|]|^[ \t]*&quot;/m);

const languages: Record<ArtifactKind, Language> = {
  html: { isEncoded: startsWithEncodedTag, check() {} },
  svg: {
    isEncoded: startsWithEncodedTag,
    check(content) {
      if (!/<svg[\s>]/.test(content)) throw compileError('There is no <svg> element.', content, 1);
    },
  },
  jsx: script,
  tsx: script,
  mermaid: {
    isEncoded: (content) => !content.includes('>') && hasEncodedDiagramSyntax(content),
    async check(content) {
      const { default: mermaid } = await import('mermaid');
      await mermaid.parse(content).catch((error: { shortMessage?: string; line?: number }) => {
        throw compileError((error.shortMessage ?? messageOf(error)).slice(0, 500), content, error.line);
      });
    },
  },
};

/** What a model sent, as it should be saved: decoded if it was encoded as a whole, and known to compile. */
export async function checkedContent({ kind, content, offer }: Source): Promise<string> {
  if (content.trimStart().startsWith('```')) {
    throw compileError('The content is in a code fence. Send the source alone.', content);
  }
  const { isEncoded, check } = languages[kind];
  const decoded = !content.includes('<') && isEncoded(content) ? decodeHTMLStrict(content) : content;
  await check(decoded, offer);
  return decoded;
}
