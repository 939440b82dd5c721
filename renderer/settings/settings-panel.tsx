import { lazy, type ReactNode, Suspense } from 'react';
import type { SavedApproval } from '../../preload/contract/permissions.ts';
import { shortPath, useApp } from '../state/app.ts';
import { act } from '../state/bridge.ts';
import { setUpModels, useUi } from '../state/ui.ts';
import { ToolSetsSection } from '../tool-sets/tool-sets-section.tsx';
import { ApprovalText } from './approval-text.tsx';
import { CommandRules } from './command-rules.tsx';

const ServersPage = lazy(async () => ({ default: (await import('../servers/servers-page.tsx')).ServersPage }));
const ImportPage = lazy(async () => ({ default: (await import('../import/import-page.tsx')).ImportPage }));
const ActivityPage = lazy(async () => ({ default: (await import('../activity/activity-page.tsx')).ActivityPage }));

const PAGES = [
  ['general', 'General'],
  ['servers', 'MCP servers'],
  ['activity', 'Activity'],
  ['import', 'Import'],
] as const;

export function SettingsPanel(): ReactNode {
  const shown = useUi((ui) => ui.settingsPage);
  return (
    <div className="page">
      <div className="column stack">
        <div className="line">
          <h1 className="grow">Settings</h1>
          <button type="button" className="button" onClick={() => act('settings.open')}>
            Open settings.json
          </button>
        </div>
        <nav className="line" aria-label="Settings pages">
          {PAGES.map(([page, label]) => (
            <div key={page} className="item">
              <button
                type="button"
                aria-current={page === shown}
                onClick={() => useUi.setState({ settingsPage: page })}
              >
                {label}
              </button>
            </div>
          ))}
        </nav>
        <Suspense>
          {shown === 'servers' ? (
            <ServersPage />
          ) : shown === 'import' ? (
            <ImportPage />
          ) : shown === 'activity' ? (
            <ActivityPage />
          ) : (
            <General />
          )}
        </Suspense>
      </div>
    </div>
  );
}

function General(): ReactNode {
  const settings = useApp((app) => app.settings);
  const { models, defaultModel } = settings;
  const approvals = useApp((app) => app.approvals);
  const chats = useApp((app) => app.chats);
  const where = ({ scope, owner }: SavedApproval): string => {
    if (scope === 'chat') return `In the chat ${chats.find(({ id }) => id === owner)?.title ?? 'of another workspace'}`;
    return scope === 'workspace' ? `In the workspace ${shortPath(owner)}` : 'Always';
  };
  return (
    <>
      <section className="stack">
        <div className="line">
          <h2 className="grow">Models</h2>
          <button type="button" className="button" onClick={setUpModels}>
            Set up models
          </button>
        </div>
        {models.length === 0 && <p className="muted">No model is set up yet.</p>}
        <ul className="plain listing">
          {models.map((model) => (
            <li key={model} className="line">
              <span className="grow">{model}</span>
              {model === defaultModel && <small>Default</small>}
            </li>
          ))}
        </ul>
      </section>
      <ToolSetsSection />
      <section className="stack">
        <h2>Saved approvals</h2>
        {approvals.length === 0 && <p className="muted">None yet. The menu beside Allow saves one.</p>}
        <ul className="plain listing">
          {approvals.map((saved) => (
            <li key={JSON.stringify(saved)} className="line">
              <div className="grow">
                <p>
                  <ApprovalText {...saved} />
                </p>
                <small>{where(saved)}</small>
              </div>
              <button type="button" className="button" onClick={() => act('approvals.revoke', saved)}>
                Revoke
              </button>
            </li>
          ))}
        </ul>
      </section>
      <CommandRules key={settings.revision} />
    </>
  );
}
