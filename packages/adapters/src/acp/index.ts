export { type AcpApprovals, type AcpOptions, acpApprovals } from './acp-approvals.ts';
