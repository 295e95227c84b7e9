import { isUtf8 } from 'node:buffer';
import { MIMEType } from 'node:util';
import { createPlugin, htmlToMarkdown } from '@mdream/js';
import sniff from 'html-encoding-sniffer';
import { CountersignError } from '../../countersign-error.ts';
import type { Body } from './https-get.ts';

export interface Page extends Body {
  url: string;
  contentType?: string;
}

export interface PageText {
  title?: string;
  text: string;
}

const htmlTypes = ['text/html', 'application/xhtml+xml'];

/** Little is dropped: hidden elements often hold the real content, as tabs or streamed parts do. */
const leftOut = ['nav', 'svg'];

/** Decodes a response as a browser would, and turns HTML into Markdown. */
export function pageText({ url, contentType, bytes, complete }: Page): PageText {
  const type = parseType(contentType);
  const isHtml = htmlTypes.includes(type.essence);
  const encoding = sniff(bytes, {
    xml: type.essence !== 'text/html',
    transportLayerEncodingLabel: type.params.get('charset') ?? undefined,
    // The cap may have cut a character in two.
    defaultEncoding: !complete || isUtf8(bytes) ? 'utf-8' : 'windows-1252',
  });
  const text = new TextDecoder(encoding).decode(bytes, { stream: !complete });
  if (!isHtml && (type.essence === 'application/pdf' || text.includes('\0'))) {
    throw new CountersignError('not-text', `${url} is ${type.essence}, not text. Look for a text version.`);
  }
  return isHtml ? markdownOf(text, url) : { text };
}

function parseType(header = ''): MIMEType {
  try {
    return new MIMEType(header);
  } catch {
    return new MIMEType('application/octet-stream');
  }
}

function markdownOf(html: string, url: string): PageText {
  let title: string | undefined;
  let forward: string | undefined;
  let base = url;
  const absoluteLinks = createPlugin({
    processAttributes({ name, attributes }) {
      const key = name === 'img' ? 'src' : 'href';
      const link = attributes[key];
      if (link === undefined) return;
      const target = URL.parse(link, base);
      // A data URL can be longer than all the text of the page.
      attributes[key] = target && target.protocol !== 'data:' ? target.href : '';
      if (name === 'base') base = attributes[key] || base;
    },
  });
  const text = htmlToMarkdown(html, {
    hooks: [absoluteLinks],
    clean: { emptyLinks: true, emptyImages: true, emptyLinkText: true },
    plugins: {
      filter: { exclude: leftOut },
      extraction: {
        meta: ({ attributes }) => {
          const target = /^[\d.\s]*[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)/i.exec(attributes.content ?? '')?.[1];
          if (target && attributes['http-equiv']?.toLowerCase() === 'refresh')
            forward ??= URL.parse(target, url)?.href;
        },
        title: ({ textContent }) => {
          title ??= textContent.trim().slice(0, 300);
        },
      },
    },
  });
  // Static sites have no other way to redirect, and their page for it is often empty.
  return { title, text: forward ? `[The page forwards to ${forward}]\n\n${text}`.trimEnd() : text };
}
