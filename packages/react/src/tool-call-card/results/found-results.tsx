'use client';
import { Fragment, type ReactNode } from 'react';
import { Batched } from '../../primitives/batched.tsx';
import { fileIcon, Icon } from '../../primitives/icons.tsx';
import { VisibleText } from '../../primitives/visible-text.tsx';
import { useToolCall } from '../root.tsx';
import { ResultBox } from './result-box.tsx';

const folderIcon = 'M2 3.5h4L7.5 5H14v7.5H2z';

export interface FoundLine {
  path: string;
  line: number;
  text: string;
  context?: boolean;
}

export function Matches({ lines }: { lines: FoundLine[] }): ReactNode {
  const { t } = useToolCall();
  const count = lines.filter(({ context }) => !context).length;
  return (
    <ResultBox total={t('toolCallCard.matches', { count })} empty={lines.length === 0}>
      <Batched items={lines}>
        {(shown) => (
          <div className="cs-call-lines cs-mono" dir="ltr">
            {shown.map(({ path, line, text, context }, index) => (
              <Fragment key={`${line} ${path}`}>
                {path !== shown[index - 1]?.path && (
                  <b>
                    <VisibleText text={path} />
                  </b>
                )}
                <span className="cs-muted">{line}</span>
                <code className={context ? 'cs-muted' : undefined}>
                  <VisibleText text={text} multiline />
                </code>
              </Fragment>
            ))}
          </div>
        )}
      </Batched>
    </ResultBox>
  );
}

export interface Entry {
  path: string;
  type?: string;
}

export function Listing({ entries }: { entries: Entry[] }): ReactNode {
  const { t } = useToolCall();
  return (
    <ResultBox total={t('toolCallCard.entries', { count: entries.length })} empty={entries.length === 0}>
      <Batched items={entries}>
        {(shown) => (
          <ul className="cs-call-entries cs-mono" dir="ltr">
            {shown.map(({ path, type }) => (
              <li key={path}>
                <Icon path={type === 'folder' ? folderIcon : fileIcon} className="cs-muted" />
                <span>
                  <VisibleText text={type === 'folder' ? `${path}/` : path} />
                </span>
              </li>
            ))}
          </ul>
        )}
      </Batched>
    </ResultBox>
  );
}

export interface FoundPage {
  title: string;
  url: string;
  snippet: string;
}

export function Pages({ pages }: { pages: FoundPage[] }): ReactNode {
  const { t } = useToolCall();
  return (
    <ResultBox total={t('toolCallCard.pages', { count: pages.length })} empty={pages.length === 0}>
      <ol className="cs-call-pages">
        {pages.map(({ title, url, snippet }) => (
          <li key={url}>
            {/* A search engine chose the address, and any other scheme could run script or open a program. */}
            <a href={/^https?:\/\//i.test(url) ? url : undefined} target="_blank" rel="noreferrer" dir="auto">
              <VisibleText text={title} />
            </a>
            <code className="cs-muted" dir="ltr">
              <VisibleText text={url} />
            </code>
            <p dir="auto">
              <VisibleText text={snippet} multiline />
            </p>
          </li>
        ))}
      </ol>
    </ResultBox>
  );
}
