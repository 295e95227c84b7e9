'use client';
import { type ReactNode, useId, useState } from 'react';
import { chevronDownIcon, Icon, spinnerIcon } from '../primitives/icons.tsx';
import { onDemand } from '../primitives/on-demand.tsx';
import { useStrings } from '../strings/strings.tsx';
import { useApprovalCard } from './card-state.ts';
import { approvalCardStrings } from './card-strings.ts';
import { Choice, OfferRules, Rules } from './choice-parts.tsx';
import type { Offer } from './offer.ts';

const ChoiceMenu = /* @__PURE__ */ onDemand(async () => (await import('./steps/choice-menu.tsx')).ChoiceMenu);

export function isNarrowable({ decision, remember, rules = [] }: Offer): boolean {
  const hasPattern = rules.some(({ command, path }) => path || String(command).endsWith('*'));
  return (
    decision === 'allow' &&
    remember?.match === 'similar' &&
    remember.scope !== 'run' &&
    (hasPattern || rules.length > 1)
  );
}

function ChoiceButton({ offer }: { offer: Offer }): ReactNode {
  const t = useStrings(approvalCardStrings);
  const { offers, can, flow } = useApprovalCard();
  const [trigger, setTrigger] = useState<HTMLElement>();
  const rulesId = useId();
  const items = offers.filter(({ menu }) => menu === offer.id);
  const listed = flow.layout === 'list';
  const described = listed && offer.remember;
  return (
    <div className="cs-approval-choice" data-decision={offer.decision} data-remembers={offer.remember?.scope}>
      <Choice
        choice={offer.id}
        className={listed ? 'cs-approval-option' : 'cs-button'}
        data-variant={offer.primary ? 'primary' : undefined}
        aria-describedby={described ? rulesId : undefined}
      />
      {described && (
        <small id={rulesId}>
          <OfferRules offer={offer} />
        </small>
      )}
      {items.length > 0 && (
        <button
          type="button"
          className="cs-button cs-approval-more"
          data-variant={offer.primary ? 'primary' : undefined}
          aria-label={t(`approvalCard.more.${offer.decision}`)}
          aria-haspopup="menu"
          aria-expanded={!!trigger}
          disabled={!items.some(can)}
          onClick={(event) => setTrigger(trigger ? undefined : event.currentTarget)}
        >
          <Icon path={chevronDownIcon} />
        </button>
      )}
      {trigger && (
        <ChoiceMenu head={offer} items={items} trigger={trigger} onClose={() => setTrigger(undefined)} />
      )}
    </div>
  );
}

/** The flow's choices with their menus, and what they would remember. */
export function Choices(): ReactNode {
  const { offers, flow, step } = useApprovalCard();
  const { layout = 'row' } = flow;
  if (step) return null;
  return (
    <div className="cs-approval-footer" data-layout={layout}>
      {layout === 'row' && <Rules className="cs-approval-rules" />}
      <div className="cs-approval-choices">
        {offers.map((offer) => !offer.menu && <ChoiceButton key={offer.id} offer={offer} />)}
      </div>
    </div>
  );
}

/** The ways to look closer or change the call before answering. */
export function Tools(): ReactNode {
  const t = useStrings(approvalCardStrings);
  const {
    approval,
    offers,
    previews,
    step,
    setStep,
    startTrial,
    trying,
    unavailable,
    busy,
    ready,
    draft,
    can,
  } = useApprovalCard();
  const once = offers.find(({ decision, remember, trial }) => decision === 'allow' && !remember && !trial);
  const narrowable = offers.find(isNarrowable);
  const inMenu = offers.some(({ menu }) => menu && menu === narrowable?.id);
  const tool = (key: 'trial' | 'edit' | 'narrow', offer: Offer, onClick: () => void): ReactNode => {
    const working = key === 'trial' && trying;
    return (
      <button
        type="button"
        className="cs-button"
        data-variant="ghost"
        data-size="small"
        aria-busy={working}
        aria-disabled={(key === 'trial' && !ready) || undefined}
        disabled={busy || (key === 'trial' ? !!unavailable || offer.blocked : !can(offer))}
        onClick={onClick}
      >
        {working && <Icon path={spinnerIcon} className="cs-spin" />}
        {t(`approvalCard.${key}`)}
      </button>
    );
  };
  if (step) return null;
  return (
    <div className="cs-approval-tools">
      {once && startTrial && tool('trial', once, startTrial)}
      {once &&
        approval.accepts.input &&
        !previews?.[approval.tool] &&
        // An edit replaces the whole input, and would bring back the hunks that were left out.
        tool('edit', { ...once, blocked: !!draft.hunks }, () => setStep({ kind: 'edit', offer: once }))}
      {narrowable &&
        !inMenu &&
        tool('narrow', narrowable, () => setStep({ kind: 'narrow', offer: narrowable }))}
    </div>
  );
}
