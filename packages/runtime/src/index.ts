export type {
  Actor,
  Answer,
  Approval,
  AuditFilter,
  AuditRow,
  Call,
  Check,
  Choice,
  Effect,
  Mode,
  Preview,
  Receipt,
  Result,
  Rule,
  Scope,
  SessionEvent,
  ToolInfo,
} from '@countersign/protocol';
export { type AuditLog, openAuditLog } from './audit/audit-log.ts';
export type { CallOptions } from './calls/submit.ts';
export { type Checker, openChecker } from './checker.ts';
export { loadConfig } from './config/load-config.ts';
export { type Config, configJsonSchema } from './config/schema.ts';
export { CountersignError, messageOf } from './countersign-error.ts';
export type { CallDescription, Logger, RuntimeOptions, Signers } from './options.ts';
export { parse } from './parse.ts';
export { type Sentence, say } from './phrase.ts';
export { createRuntime, type Runtime } from './runtime.ts';
export { type SandboxStatus, sandboxStatus } from './sandbox/sandbox-status.ts';
export type { Notebook } from './sessions/notebook.ts';
export type { SessionOptions } from './sessions/open-sessions.ts';
export type { Session } from './sessions/session.ts';
export type { StoredMessage } from './store/timeline.ts';
export { defineTool } from './tools/define-tool.ts';
export type {
  Execution,
  Plan,
  PlannedEffect,
  Tool,
  ToolContext,
  ToolDefinition,
  ToolOutput,
} from './tools/tool.ts';
export { type FileChange, fileState } from './workspace/file-change.ts';
export { readFileState } from './workspace/read-state.ts';
export { decodeText } from './workspace/text.ts';
