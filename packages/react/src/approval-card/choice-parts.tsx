'use client';
import type { ReactNode } from 'react';
import { composeHandlers, type Part, part } from '../primitives/parts.ts';
import { RichText } from '../primitives/rich-text.tsx';
import { RuleList, subjectOf } from '../rules/rule-text.tsx';
import { type Strings, useStrings } from '../strings/strings.tsx';
import { useApprovalCard } from './card-state.ts';
import { approvalCardStrings } from './card-strings.ts';
import type { Offer } from './offer.ts';

/** Whether the label writes the rule out. Only one short rule fits on a button. */
function labelHoldsRule({ label, rules = [] }: Offer): boolean {
  if (label !== 'approvalCard.allowRules') return label.includes('{rules}');
  return rules.length === 1 && rules.every((rule) => !rule.effect && subjectOf(rule)[1].length <= 24);
}

export function OfferLabel({ offer }: { offer: Offer }): ReactNode {
  const t = useStrings<Strings>(approvalCardStrings);
  const { label, values, rules = [], remember } = offer;
  const spelling = label === 'approvalCard.allowRules';
  const key = spelling && !labelHoldsRule(offer) ? 'approvalCard.allowSimilar' : label;
  return (
    <span>
      <RichText
        fill={(holes) => t(key, { ...values, ...holes })}
        values={{ rules: <RuleList rules={rules} scope={remember?.scope} /> }}
      />
      {spelling && remember && (
        <>
          {' '}
          <span className="cs-muted">{t(`approvalCard.scope.${remember.scope}`)}</span>
        </>
      )}
    </span>
  );
}

/** What the offer adds to the rules, as a sentence. */
export function OfferRules({ offer, alone }: { offer: Offer; alone?: boolean }): ReactNode {
  const t = useStrings(approvalCardStrings);
  const keys = alone
    ? ({ allow: 'remembersAllow', deny: 'remembersDeny' } as const)
    : ({ allow: 'allows', deny: 'denies' } as const);
  const rules = offer.rules ? (
    <RuleList rules={offer.rules} scope={offer.remember?.scope} />
  ) : (
    t('approvalCard.fullAccess')
  );
  return <RichText fill={(holes) => t(`approvalCard.${keys[offer.decision]}`, holes)} values={{ rules }} />;
}

export interface ChoiceProps {
  /** The id of a choice in the flow. */
  choice: string;
}

/** A button for one choice of the flow. It renders nothing where the runtime does not offer it. */
export const Choice: Part<'button', ChoiceProps> = /* @__PURE__ */ part<'button', ChoiceProps>(
  'button',
  'choice',
  function useChoice({ choice, ...props }) {
    const { offers, step, ready, can, choose } = useApprovalCard();
    const offer = offers.find(({ id }) => id === choice);
    if (!offer || step) return null;
    return {
      type: 'button',
      'data-cs-choice': offer.id,
      'data-decision': offer.decision,
      'data-primary': offer.primary ? '' : undefined,
      'data-key': offer.key?.toLowerCase(),
      'aria-keyshortcuts': offer.key,
      'aria-disabled': !ready || undefined,
      ...props,
      children: props.children ?? <OfferLabel offer={offer} />,
      disabled: props.disabled || !can(offer),
      // The second click of a double click is no answer, however slowly it comes.
      onClick: composeHandlers(props.onClick, (event) => event.detail < 2 && choose(offer)),
    };
  },
);

/** Writes out what the choices in sight would remember, unless their labels do. */
export const Rules: Part<'div'> = /* @__PURE__ */ part('div', 'rules', function useRules(props) {
  const { offers, step } = useApprovalCard();
  const remembering = offers.filter((offer) => offer.remember && !offer.menu && !labelHoldsRule(offer));
  const distinct = new Map(remembering.map((offer) => [JSON.stringify(offer.rules ?? []), offer]));
  if (step || distinct.size === 0) return null;
  const children = [...distinct].map(([key, offer]) => (
    <p key={key}>
      <OfferRules offer={offer} alone />
    </p>
  ));
  return { children, ...props };
});

/** The most characters that the runtime takes. */
export const reasonLimit = 10_000;

/** A field for words to the agent, which go with any no. */
export const Reason: Part<'textarea'> = /* @__PURE__ */ part('textarea', 'reason', function useReason(props) {
  const { approval, draft, change } = useApprovalCard();
  if (!approval.accepts.reason) return null;
  return {
    dir: 'auto',
    maxLength: reasonLimit,
    ...props,
    value: draft.reason ?? '',
    onChange: composeHandlers(props.onChange, (event) => change({ reason: event.target.value })),
  };
});
