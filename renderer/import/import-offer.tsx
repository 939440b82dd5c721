import { type ReactNode, useEffect, useState } from 'react';
import { useApp } from '../state/app.ts';
import { request } from '../state/bridge.ts';
import { report, showSettings, useUi } from '../state/ui.ts';
import { Icon } from '../ui/icon.tsx';
import { whenIdle } from '../ui/when-idle.ts';

/** Says once that other apps have something to import. They are looked for after the first frame. */
export function ImportOffer(): ReactNode {
  const [apps, setApps] = useState<string[]>([]);
  useEffect(() => {
    if (useApp.getState().acknowledged.includes('importOffer')) return undefined;
    return whenIdle(() => void request('import.offer').then(setApps, report), 2000);
  }, []);

  const onPage = useUi((ui) => ui.tab === 'settings' && ui.settingsPage === 'import');
  if (onPage && apps.length > 0) setApps([]);

  if (apps.length === 0) return null;
  return (
    <section className="banner" aria-label="Import from other apps">
      <Icon name="desktop-download" className="muted" />
      <output className="grow">
        You can bring your set-up from {new Intl.ListFormat('en-GB').format(apps)}, now or later in Settings.
      </output>
      <button type="button" className="button" onClick={() => showSettings('import')}>
        Preview import
      </button>
      <button type="button" className="button" onClick={() => setApps([])}>
        No thanks
      </button>
    </section>
  );
}
