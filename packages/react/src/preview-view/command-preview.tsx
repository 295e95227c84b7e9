'use client';
import type { CommandPart, Preview } from '@countersign/protocol';
import { type ReactNode, useState } from 'react';
import { alertIcon, checkIcon, Icon, shieldIcon } from '../primitives/icons.tsx';
import { LongText } from '../primitives/long-text.tsx';
import { RichText } from '../primitives/rich-text.tsx';
import { VisibleText } from '../primitives/visible-text.tsx';
import { useTopic } from '../provider/hooks.ts';
import { usePhrase, useStrings } from '../strings/strings.tsx';
import { previewStrings } from './preview-strings.ts';

const firstParts = 8;

function Part({ part, alone }: { part: CommandPart; alone: boolean }): ReactNode {
  const t = useStrings(previewStrings);
  const say = usePhrase();
  const { text, phrase, explanation = '', verdict } = part;
  return (
    <li data-verdict={verdict}>
      <div>
        {!alone && (
          <code dir="ltr">
            {/* The whole command stands above, so a part need only be recognisable. */}
            <VisibleText text={text.replace(/^(.{120}).+/su, '$1…')} multiline />
          </code>
        )}
        <bdi className="cs-muted">
          <VisibleText text={say(phrase, explanation)} />
        </bdi>
      </div>
      {verdict && !alone && (
        <span className="cs-chip" data-tone={{ allow: undefined, ask: 'warning', deny: 'danger' }[verdict]}>
          {verdict === 'allow' && <Icon path={checkIcon} />}
          {t(`preview.${verdict}`)}
        </span>
      )}
    </li>
  );
}

export function CommandPreview({ preview }: { preview: Extract<Preview, { kind: 'command' }> }): ReactNode {
  const t = useStrings(previewStrings);
  const workspace = useTopic('workspace');
  const [expanded, setExpanded] = useState(false);
  const { command, workdir, parts, sandboxed } = preview;
  const alone = parts.length === 1 && parts[0]?.text === command.trim();
  const shown = expanded ? parts : parts.slice(0, firstParts);
  return (
    <>
      <div className="cs-preview-box">
        <LongText text={command} className="cs-preview-code" />
        {(alone ? parts[0]?.explanation : parts.length > 0) && (
          <ol className="cs-command-parts">
            {shown.map((part, index) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: a command may repeat a part
              <Part key={index} part={part} alone={alone} />
            ))}
            {shown.length < parts.length && (
              <li>
                <button type="button" className="cs-link" onClick={() => setExpanded(true)}>
                  {t('preview.moreParts', { count: parts.length - shown.length })}
                </button>
              </li>
            )}
          </ol>
        )}
      </div>
      <div className="cs-preview-facts">
        <span className="cs-chip" data-tone={sandboxed ? undefined : 'warning'}>
          <Icon path={sandboxed ? shieldIcon : alertIcon} />
          {t(sandboxed ? 'preview.sandboxed' : 'preview.unsandboxed')}
        </span>
        {preview.network && (
          <span className="cs-chip" data-tone="warning">
            {t('preview.network')}
          </span>
        )}
        {preview.background && <span className="cs-chip">{t('preview.background')}</span>}
        {workdir !== '.' && workdir !== workspace && (
          <span>
            <RichText
              fill={(holes) => t('preview.workdir', holes)}
              values={{
                path: (
                  <code dir="ltr">
                    <VisibleText text={workdir} />
                  </code>
                ),
              }}
            />
          </span>
        )}
      </div>
    </>
  );
}
