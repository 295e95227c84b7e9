export { type PlanOptions, type PlanState, usePlan } from './parts.tsx';
export { PlanView, type PlanViewProps } from './plan-view.tsx';
export { planViewStrings } from './strings.ts';
