export { FullAccessBanner, PanicBanner } from './banners.tsx';
export { ModeSwitch } from './mode-switch.tsx';
export { PanicButton, type PanicButtonProps } from './panic-button.tsx';
export { sessionControlStrings } from './strings.ts';
export {
  type ModeControl,
  type ModeOptions,
  type PanicControl,
  type PanicOptions,
  useMode,
  usePanic,
} from './use-controls.ts';
