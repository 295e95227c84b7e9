'use client';
import { type ComponentType, type ReactNode, useEffect, useState } from 'react';
import { commonStrings } from '../strings/common-strings.ts';
import { useStrings } from '../strings/strings.tsx';

function NotLoaded(): ReactNode {
  return (
    <p className="cs cs-note" data-tone="danger" role="alert">
      {useStrings(commonStrings)('common.notLoaded')}
    </p>
  );
}

/**
 * A component whose code loads when it is first rendered. Unlike `lazy`, a failed load leaves the
 * host's page standing, and a quick one is not held back by the throttle on Suspense.
 */
export function onDemand<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
): ComponentType<Props> {
  let loaded: ComponentType<Props> | undefined;
  // biome-ignore lint/correctness/noComponentHookFactories: called once for each component, as its module loads
  return function OnDemand(props) {
    const [Shown, setShown] = useState(() => loaded);
    useEffect(() => {
      load().then(
        (component) => {
          loaded = component;
          setShown(() => component);
        },
        () => setShown(() => NotLoaded),
      );
    }, []);
    return Shown && <Shown {...props} />;
  };
}
