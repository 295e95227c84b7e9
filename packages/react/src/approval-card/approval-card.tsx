'use client';
import type { Preview as PlanPreview } from '@countersign/protocol';
import { type ComponentType, forwardRef, type ReactNode } from 'react';
import {
  databaseIcon,
  globeIcon,
  Icon,
  listIcon,
  pencilIcon,
  screenIcon,
  terminalIcon,
  toolIcon,
} from '../primitives/icons.tsx';
import { classNames } from '../primitives/parts.ts';
import { useApprovalCard } from './card-state.ts';
import { Choice, Reason, Rules } from './choice-parts.tsx';
import { Choices, Tools } from './choices.tsx';
import { styledOutcome } from './outcome.tsx';
import { Preview } from './preview-part.tsx';
import { Badges, Because, Details, Notices, Queue, Summary } from './question-parts.tsx';
import { type ApprovalRootProps, Root } from './root.tsx';

const parts = { Summary, Because, Badges, Queue, Preview, Notices, Details, Tools, Choices };

export interface ApprovalCardProps extends ApprovalRootProps {
  /** Components to draw in place of some of the card's parts. They can call `useApprovalCard()`. */
  parts?: Partial<Record<keyof typeof parts, ComponentType<{ className?: string; children?: ReactNode }>>>;
}

const icons: Record<PlanPreview['kind'], string> = {
  diff: pencilIcon,
  command: terminalIcon,
  site: globeIcon,
  sql: databaseIcon,
  fields: toolIcon,
  steps: listIcon,
  screen: screenIcon,
};

export function CardLayout({
  parts: replaced,
  children,
}: Pick<ApprovalCardProps, 'parts' | 'children'>): ReactNode {
  const { preview } = useApprovalCard().approval;
  const Part = { ...parts, ...replaced };
  return (
    <>
      <div className="cs-approval-header" data-kind={preview?.kind}>
        <Icon path={(preview && icons[preview.kind]) ?? toolIcon} />
        <div className="cs-approval-heading">
          <Part.Summary className="cs-approval-summary" />
          <Part.Because className="cs-approval-because" />
        </div>
        <Part.Badges className="cs-approval-badges">
          <Part.Queue />
        </Part.Badges>
      </div>
      <div className="cs-approval-body">
        <Part.Preview className="cs-approval-preview" />
        {children && <div data-cs-host="">{children}</div>}
        <div className="cs-approval-closer">
          <Part.Details className="cs-approval-details" />
          <Part.Tools />
        </div>
      </div>
      <Part.Notices className="cs-approval-notices" />
      <Part.Choices />
    </>
  );
}

const StyledCard = /* @__PURE__ */ forwardRef<HTMLDivElement, ApprovalCardProps>(
  ({ parts, className, children, ...props }, ref) => (
    <Root
      renderOutcome={styledOutcome}
      {...props}
      className={classNames('cs cs-approval', className)}
      ref={ref}
    >
      <CardLayout parts={parts}>{children}</CardLayout>
    </Root>
  ),
);

const allParts = {
  Root,
  Summary,
  Because,
  Badges,
  Queue,
  Preview,
  Notices,
  Details,
  Tools,
  Choices,
  Choice,
  Rules,
  Reason,
};

/**
 * Shows what a call would do, and takes the answer.
 *
 * @example
 * <ApprovalCard />                                       // the oldest question of the provider's session
 * <ApprovalCard approval={approval} onAnswer={send} />   // no server
 */
export const ApprovalCard: typeof StyledCard & typeof allParts = /* @__PURE__ */ Object.assign(
  StyledCard,
  allParts,
);
