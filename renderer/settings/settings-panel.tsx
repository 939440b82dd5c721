import './screen.css';
import './parts.css';
import { type ReactNode, useEffect } from 'react';
import { flushSync } from 'react-dom';
import { useApp } from '../state/app.ts';
import { act } from '../state/bridge.ts';
import { showSettings, useUi } from '../state/ui.ts';
import { Icon, WaitingMark } from '../ui/icon.tsx';
import { Problem } from '../ui/problem.tsx';
import { useAnswer } from '../ui/use-answer.ts';
import { InFull } from './approval-text.tsx';
import { Listed } from './listed.ts';
import { pageList, pages, type SettingsPage } from './pages.ts';
import { missingWords, SoughtWords } from './search.ts';

const search = (settingsSearch: string): void => useUi.setState({ settingsSearch, rule: null });

export function SettingsPanel(): ReactNode {
  const page = useUi((ui) => ui.settingsPage);
  const query = useUi((ui) => ui.settingsSearch);
  const { revision, pending, allowAll } = useApp((app) => app.settings);
  const workspace = useApp((app) => app.workspace);
  const { value: listed, error } = useAnswer('settings.list', String(revision));
  useEffect(
    () => () => useUi.setState(({ tab }) => (tab === 'settings' ? {} : { rule: null, settingsSpot: null })),
    [],
  );
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const { Page } = pages[page];
  return (
    <div className="settings">
      <div className="line settings-bar">
        <h1>Settings</h1>
        <div className="line grow settings-search">
          <Icon name="search" className="muted" />
          <input
            type="search"
            className="input"
            aria-label="Search settings"
            placeholder="Search settings, rules and approvals"
            value={query}
            onChange={({ target }) => search(target.value)}
          />
        </div>
        <button type="button" className="button" onClick={() => act('settings.open')}>
          Open settings.json
        </button>
      </div>
      <div className="settings-body">
        <nav aria-label="Settings pages">
          {pageList.map(([id, { label, icon }]) => (
            <div key={id} className="item">
              <button type="button" aria-current={id === page && words.length === 0} onClick={() => showSettings(id)}>
                <Icon name={icon} className="muted" /> <span className="grow">{label}</span>
                {id === 'workspace' && pending.length > 0 && <WaitingMark />}
                {id === 'approvals' && allowAll === 'everywhere' && <Icon name="warning" className="bad" />}
              </button>
            </div>
          ))}
        </nav>
        {/* A half-written rule is not carried to another folder's file. */}
        <div key={`${workspace} ${words.length > 0 || page}`} className="page">
          <div className="column stack">
            <Problem text={error} />
            {listed && (
              <Listed value={listed}>
                <InFull value>{words.length > 0 ? <Results words={words} /> : <Page />}</InFull>
              </Listed>
            )}
          </div>
        </div>
      </div>
    </div>
  );
}

/** Every page at once. Each leaves out what does not match, and the style sheet hides what is then empty. */
function Results({ words }: { words: string[] }): ReactNode {
  const servers = useApp((app) => app.servers.list).map(({ name }) => name);
  const open = (page: SettingsPage): void => {
    flushSync(() => showSettings(page));
    document.querySelector<HTMLElement>('.settings nav [aria-current=true]')?.focus();
  };
  return (
    <div className="stack results">
      {pageList.map(([id, { label, icon, Page, keywords }]) => {
        const isFound = missingWords(words, label, keywords, ...(id === 'servers' ? servers : [])).length === 0;
        return (
          <div key={id} className="stack part">
            <div className="line result-page" data-found={isFound || undefined}>
              <Icon name={icon} className="muted" />
              <button type="button" className="link" onClick={() => open(id)}>
                Open {label}
              </button>
            </div>
            {keywords === undefined && (
              <SoughtWords value={words}>
                <Page />
              </SoughtWords>
            )}
          </div>
        );
      })}
      <p className="vacant no-results">No setting, rule or approval has all of these words.</p>
    </div>
  );
}
