export { type ToolCall, type ToolCallOptions, type ToolViewProps, useToolCall } from './root.tsx';
export { toolCallCardStrings } from './strings.ts';
export { ToolCallCard, type ToolCallCardProps } from './tool-call-card.tsx';
