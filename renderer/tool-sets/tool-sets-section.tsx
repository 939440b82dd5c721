import { lazy, type ReactNode, Suspense, useState } from 'react';

const ToolSetsDialog = lazy(async () => ({ default: (await import('./tool-sets-dialog.tsx')).ToolSetsDialog }));

export function ToolSetsSection(): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <section className="line">
      <h2 className="grow">Tool sets</h2>
      <button type="button" className="button" onClick={() => setOpen(true)}>
        Configure tool sets
      </button>
      <Suspense>{open && <ToolSetsDialog onClose={() => setOpen(false)} />}</Suspense>
    </section>
  );
}
