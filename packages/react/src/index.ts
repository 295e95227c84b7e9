export * from './approval-card/index.ts';
export * from './artifact-panel/index.ts';
export * from './attention-pill/index.ts';
export * from './audit-log/index.ts';
export * from './client/index.ts';
export * from './diff-preview/index.ts';
export * from './permissions-panel/index.ts';
export * from './plan-view/index.ts';
export { VisibleText, type VisibleTextProps, visibleString } from './primitives/visible-text.tsx';
export {
  type Timeline,
  useCall,
  useConnection,
  useMessage,
  useOutput,
  usePendingApprovals,
  useSessionEvent,
  useSessionState,
  useSessions,
  useTimeline,
  useTopic,
} from './provider/hooks.ts';
export { CountersignProvider, type CountersignProviderProps, useClient } from './provider/provider.tsx';
export { type Query, type QueryOptions, useQuery } from './provider/use-query.ts';
export * from './rewind-dialog/index.ts';
export * from './session-controls/index.ts';
export { commonStrings } from './strings/common-strings.ts';
export {
  type Strings,
  StringsProvider,
  type StringsProviderProps,
  type StringValues,
  type Template,
  usePhrase,
  useStrings,
} from './strings/strings.tsx';
export * from './tool-call-card/index.ts';
