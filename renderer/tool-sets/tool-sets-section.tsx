import type { ReactNode } from 'react';
import { showToolSets } from '../state/ui.ts';

export function ToolSetsSection(): ReactNode {
  return (
    <section className="line">
      <h2 className="grow">Tool sets</h2>
      <button type="button" className="button" onClick={() => showToolSets(false)}>
        Configure tool sets
      </button>
    </section>
  );
}
