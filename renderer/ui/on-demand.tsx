import type { ComponentType, ReactNode } from 'react';
import { create } from 'zustand';
import { report } from '../state/ui.ts';

export type OnDemand<Props> = ((props: Props) => ReactNode) & { load: () => void };

/** A component whose code loads when it is first shown. React's `lazy` would hold it back for 300 ms. */
export function onDemand<Props extends object>(
  fetchCode: () => Promise<ComponentType<Props>>,
  Meanwhile: ComponentType<Props> = () => null,
): OnDemand<Props> {
  const useCode = create(() => ({ Shown: Meanwhile }));
  let loading: Promise<void> | undefined;
  const load = (): void => {
    loading ??= fetchCode().then((Shown) => useCode.setState({ Shown }), report);
  };
  function Loader(props: Props): ReactNode {
    const { Shown } = useCode();
    load();
    return <Shown {...props} />;
  }
  return Object.assign(Loader, { load });
}
