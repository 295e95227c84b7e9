'use client';
import { type ComponentType, lazy, type ReactNode, Suspense } from 'react';
import { commonStrings } from '../strings/common-strings.ts';
import { useStrings } from '../strings/strings.tsx';

function NotLoaded(): ReactNode {
  return (
    <p className="cs cs-note" data-tone="danger" role="alert">
      {useStrings(commonStrings)('common.notLoaded')}
    </p>
  );
}

/** A component whose code loads when it is first rendered. A failed load says so, and leaves the host's page standing. */
export function onDemand<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
): ComponentType<Props> {
  const Loaded: ComponentType<Props> = lazy(async () => ({ default: await load().catch(() => NotLoaded) }));
  return (props) => (
    <Suspense>
      <Loaded {...props} />
    </Suspense>
  );
}
