'use client';
import { forwardRef, type ReactNode } from 'react';
import { Dialog } from '../primitives/dialog.tsx';
import { classNames, type Part, type PartProps } from '../primitives/parts.ts';
import { visibleString } from '../primitives/visible-text.tsx';
import { Close, Copy, Download, FullScreen, Reload } from './buttons.tsx';
import { Earlier, Problem } from './notices.tsx';
import { Preview } from './preview.tsx';
import { Root, useArtifactPanel } from './root.tsx';
import { Code } from './source.tsx';
import { Tab, Tabs } from './tabs.tsx';
import { Title } from './title.tsx';
import type { ArtifactPanelOptions } from './use-panel-state.ts';
import { Versions } from './versions.tsx';

export type ArtifactPanelProps = PartProps<'section', ArtifactPanelOptions>;

const iconButton = { className: 'cs-button', 'data-variant': 'ghost', 'data-icon': '' };

function Views(): ReactNode {
  return (
    <>
      <div className="cs-artifact-toolbar">
        <Tabs>
          <Tab value="preview" />
          <Tab value="code" />
          <Tab value="versions" />
        </Tabs>
        <Reload {...iconButton} />
        <Copy {...iconButton} />
        <Download {...iconButton} />
      </div>
      <div className="cs-artifact-views">
        {/* Tailwind and Bootstrap force `display: none` on what is hidden, so the stylesheet hides it. */}
        <Preview hidden={false} />
        <Code />
        <Versions />
      </div>
      <Problem />
      <Earlier />
    </>
  );
}

function Contents(): ReactNode {
  const { artifact, version, fullScreen, setFullScreen } = useArtifactPanel();
  return (
    <>
      <div className="cs-artifact-header">
        <Title />
        <span className="cs-chip" dir="ltr">{`${artifact.kind} · v${version.version}`}</span>
        <FullScreen {...iconButton} />
        <Close {...iconButton} />
      </div>
      {!fullScreen && <Views />}
      <Dialog
        open={fullScreen}
        size="full"
        className="cs-artifact"
        title={visibleString(artifact.title)}
        onClose={() => setFullScreen(false)}
      >
        <Views />
      </Dialog>
    </>
  );
}

const Styled: Part<'section', ArtifactPanelOptions> = /* @__PURE__ */ forwardRef(function ArtifactPanel(
  { className, children, ...props }: ArtifactPanelProps,
  ref,
) {
  return (
    <Root {...props} ref={ref} className={classNames('cs cs-surface cs-artifact', className)}>
      <Contents />
      {children}
    </Root>
  );
});

const parts = {
  Root,
  Title,
  Tabs,
  Tab,
  Preview,
  Code,
  Versions,
  Earlier,
  Problem,
  Reload,
  Copy,
  Download,
  FullScreen,
  Close,
};

/**
 * What the agent built, live. It opens when an artifact is created and fills the height of its parent.
 *
 * @example
 * <ArtifactPanel onSendError={(text) => sendMessage(text)} />
 */
export const ArtifactPanel: typeof Styled & typeof parts = /* @__PURE__ */ Object.assign(Styled, parts);
