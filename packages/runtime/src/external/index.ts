export type { Action } from './action.ts';
export { fingerprintOf } from './fingerprint.ts';
export { modelNameOf } from './model-name.ts';
export { planExternal } from './plan-external.ts';
