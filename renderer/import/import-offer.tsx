import { type ReactNode, useEffect, useState } from 'react';
import { useApp } from '../state/app.ts';
import { request } from '../state/bridge.ts';
import { report, useUi } from '../state/ui.ts';
import { Icon } from '../ui/icon.tsx';

/** Says once that other apps have something to import. They are looked for after the first frame. */
export function ImportOffer(): ReactNode {
  const [apps, setApps] = useState<string[]>([]);
  useEffect(() => {
    if (useApp.getState().acknowledged.includes('importOffer')) return undefined;
    const id = requestIdleCallback(() => void request('import.offer').then(setApps, report), { timeout: 2000 });
    return () => cancelIdleCallback(id);
  }, []);

  if (apps.length === 0) return null;
  const show = (): void => {
    setApps([]);
    useUi.setState({ tab: 'settings', settingsPage: 'import' });
  };
  return (
    <section className="banner" aria-label="Import from other apps">
      <Icon name="desktop-download" className="muted" />
      <output className="grow">
        You can bring your set-up from {new Intl.ListFormat('en-GB').format(apps)}, now or later in Settings.
      </output>
      <button type="button" className="button" onClick={show}>
        Preview import
      </button>
      <button type="button" className="button" onClick={() => setApps([])}>
        No thanks
      </button>
    </section>
  );
}
