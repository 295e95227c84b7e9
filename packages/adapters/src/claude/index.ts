export { type ClaudeApprovals, claudeApprovals } from './claude-approvals.ts';
