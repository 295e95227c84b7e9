'use client';
import { type ReactNode, useState } from 'react';
import { type Part, part } from '../primitives/parts.ts';
import { useLocale } from '../strings/strings.tsx';
import { latestOf } from './artifact.ts';
import { useArtifactPanel } from './root.tsx';
import { Comparison } from './source.tsx';
import { useTabPanel } from './tabs.tsx';

function VersionList(): ReactNode {
  const { artifact, version: shown, show, t } = useArtifactPanel();
  const format = new Intl.DateTimeFormat(useLocale(), { dateStyle: 'medium', timeStyle: 'short' });
  return (
    <ol data-cs-part="artifact-version-list">
      {[...artifact.versions].reverse().map((one) => (
        <li key={one.version}>
          <button type="button" aria-current={one === shown} onClick={() => show(artifact.id, one.version)}>
            <b>{t('artifact.version', { version: one.version })}</b>
            {one === latestOf(artifact) && <span className="cs-chip">{t('artifact.latest')}</span>}
            <time dateTime={new Date(one.createdAt).toISOString()} suppressHydrationWarning>
              {format.format(one.createdAt)}
            </time>
          </button>
        </li>
      ))}
    </ol>
  );
}

function Changes(): ReactNode {
  const { artifact, version, t } = useArtifactPanel();
  const [chosen, setChosen] = useState<number>();
  const others = artifact.versions.filter((one) => one !== version).reverse();
  const other =
    others.find((one) => one.version === chosen) ??
    others.find((one) => one.version < version.version) ??
    others[0];
  if (!other) return <p data-cs-part="artifact-notice">{t('artifact.onlyVersion')}</p>;
  const [from, to] = other.version < version.version ? [other, version] : [version, other];
  return (
    <>
      <label data-cs-part="artifact-compare">
        {t('artifact.compare')}
        <select
          className="cs-field"
          value={other.version}
          onChange={(event) => setChosen(Number(event.target.value))}
        >
          {others.map(({ version }) => (
            <option key={version} value={version}>
              {t('artifact.version', { version })}
            </option>
          ))}
        </select>
      </label>
      <Comparison from={from} to={to} />
    </>
  );
}

/** The list of versions, and the shown one beside another, the older on the left. */
export const Versions: Part<'div'> = /* @__PURE__ */ part(
  'div',
  'artifact-versions',
  function useVersions(props) {
    const { artifact, version } = useArtifactPanel();
    const panel = useTabPanel('versions');
    const children = !panel.hidden && (
      <>
        <VersionList />
        <Changes key={`${artifact.id}/${version.version}`} />
      </>
    );
    return { ...panel, ...props, children };
  },
);
