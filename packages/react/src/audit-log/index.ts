export { AuditLog, type AuditLogProps } from './audit-log.tsx';
export {
  type Audit,
  type AuditFormat,
  type AuditLogFilter,
  type AuditOptions,
  type AuditQuery,
  useAuditLog,
} from './root.tsx';
export { auditLogStrings } from './strings.ts';
