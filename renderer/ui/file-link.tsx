import type { ReactNode } from 'react';
import type { RequestOf } from '../../preload/contract/bridge.ts';
import { act } from '../state/bridge.ts';

export function FileLink({ place, children }: { place: RequestOf<'app.openFile'>; children: ReactNode }): ReactNode {
  return (
    <button type="button" className="link" title={`Open ${place.path}`} onClick={() => act('app.openFile', place)}>
      {children}
    </button>
  );
}
