'use client';
import { type Part, part } from '../primitives/parts.ts';
import { VisibleText, visibleString } from '../primitives/visible-text.tsx';
import { useArtifactPanel } from './root.tsx';

/** The artifact's title, which is a choice once there are several. */
export const Title: Part<'div'> = /* @__PURE__ */ part('div', 'artifact-title', function useTitle(props) {
  const { artifacts, artifact, show, t } = useArtifactPanel();
  const children =
    artifacts.length > 1 ? (
      <select
        className="cs-field"
        aria-label={t('artifact.choose')}
        value={artifact.id}
        onChange={(event) => show(event.target.value)}
      >
        {artifacts.map(({ id, title }) => (
          <option key={id} value={id}>
            {visibleString(title)}
          </option>
        ))}
      </select>
    ) : (
      <bdi>
        <VisibleText text={artifact.title} />
      </bdi>
    );
  return { children, ...props };
});
