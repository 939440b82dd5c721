import { useCallback, useEffect, useState } from 'react';
import type { BuiltInView } from '../../preload/contract/built-in.ts';
import { request } from '../state/bridge.ts';
import { report } from '../state/ui.ts';

const INTERVAL = 250;

/** The models on this computer, and a way to look again. A download is followed until it ends. */
export function useBuiltIn(): [BuiltInView | undefined, () => void] {
  const [view, setView] = useState<BuiltInView>();
  const refresh = useCallback(() => void request('builtIn.view').then(setView, report), []);
  useEffect(refresh, [refresh]);
  useEffect(() => {
    const timer = view?.download && setTimeout(refresh, INTERVAL);
    return () => clearTimeout(timer);
  }, [view, refresh]);
  return [view, refresh];
}
