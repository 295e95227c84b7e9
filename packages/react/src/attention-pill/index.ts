export { AttentionPill, type AttentionPillProps } from './attention-pill.tsx';
export { type Attention, type AttentionOptions, useAttention } from './root.tsx';
export { attentionPillStrings } from './strings.ts';
