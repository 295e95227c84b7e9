'use client';
import type { DiffFile } from '@countersign/protocol';
import { type ReactNode, useState } from 'react';
import { DiffPreview } from '../diff-preview/index.ts';
import { Batched } from '../primitives/batched.tsx';
import { chevronRightIcon, Icon } from '../primitives/icons.tsx';
import { type Part, part } from '../primitives/parts.ts';
import { VisibleText, visibleString } from '../primitives/visible-text.tsx';
import { useRewind } from './root.tsx';

const tones = { added: 'success', deleted: 'danger', modified: undefined, renamed: undefined };

function FileRow({ file, alone }: { file: DiffFile; alone: boolean }): ReactNode {
  const { keep, setKeep, busy, loadRows, t } = useRewind();
  const [open, setOpen] = useState(alone);
  const { path, status } = file;
  const kept = keep.includes(path);
  return (
    <li data-kept={kept || undefined}>
      <div>
        <label>
          <input
            type="checkbox"
            checked={!kept}
            disabled={busy}
            onChange={() => setKeep(kept ? keep.filter((other) => other !== path) : [...keep, path])}
          />
          <code dir="ltr">
            <VisibleText text={path} />
          </code>
        </label>
        <span className="cs-chip" data-tone={kept ? undefined : tones[status]}>
          {t(kept ? 'rewindDialog.kept' : `rewindDialog.${status}`)}
        </span>
        <button
          type="button"
          className="cs-button"
          data-variant="ghost"
          data-size="small"
          data-icon=""
          aria-expanded={open}
          aria-label={t('rewindDialog.showChanges', { path: visibleString(path) })}
          onClick={() => setOpen(!open)}
        >
          <Icon path={chevronRightIcon} className="cs-flip" />
        </button>
      </div>
      {open && <DiffPreview files={[file]} loadRows={loadRows} header={false} />}
    </li>
  );
}

/** The files that will change, each with a check box and its diff. */
export const Files: Part<'div'> = /* @__PURE__ */ part('div', 'files', function useFiles(props) {
  const { preview, scope, keep, outcome, t } = useRewind();
  if (!preview || outcome || scope === 'conversation') return null;
  const { files } = preview;
  const count = files.length - keep.length;
  const children = (
    <>
      <h3>{t(count > 0 ? 'rewindDialog.fileCount' : 'rewindDialog.noFiles', { count })}</h3>
      {files.length > 0 && (
        <Batched items={files}>
          {(shown) => (
            <ul className="cs-preview-box">
              {shown.map((file) => (
                <FileRow key={file.path} file={file} alone={files.length === 1} />
              ))}
            </ul>
          )}
        </Batched>
      )}
    </>
  );
  return { children, ...props };
});
