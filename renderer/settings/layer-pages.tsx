import { type ReactNode, useId } from 'react';
import type { ShownSetting, ShownValue } from '../../preload/contract/settings-screen.ts';
import type { Assignment, SettingSource } from '../../preload/contract/settings.ts';
import { counted } from '../../preload/contract/text.ts';
import { shortPath, useApp } from '../state/app.ts';
import { act } from '../state/bridge.ts';
import { showServers } from '../state/ui.ts';
import { code } from './approval-text.tsx';
import { AssignmentText } from './assignment-text.tsx';
import { FlagText } from './entry-row.tsx';
import { useListed } from './listed.ts';
import { About, passFocusOn, Rows, Section, ShowInFile, SourceMark } from './parts.tsx';
import { useFinder } from './search.ts';

const holding = (settings: ShownSetting[], key: string): ShownSetting | undefined =>
  settings.find((setting) => setting.key === key || setting.values.at(-1)?.key === key);

/** What the open folder wants to widen, and what it sets already. */
export function WorkspacePage(): ReactNode {
  const folder = useApp((app) => app.workspace);
  const { settings } = useListed();
  const found = useFinder();
  const isFound = (...texts: (string | undefined)[]): boolean => found(...texts, 'waiting for you review accept');
  // Only what is on screen can be accepted.
  const pending = useApp((app) => app.settings.pending).filter((item) =>
    isFound(holding(settings, item.key)?.title, JSON.stringify(item)),
  );
  const servers = useApp((app) => app.servers.list).filter(
    ({ state, name, summary }) => state === 'needs-acceptance' && isFound('mcp server', name, summary),
  );
  const acceptAll = pending.length > 1 && (
    <button
      type="button"
      className="button"
      onClick={(event) => {
        passFocusOn(event);
        act('settings.accept', pending);
      }}
    >
      Accept {counted(pending.length, 'setting')}
    </button>
  );
  return (
    <>
      <Section
        title="Waiting for you"
        keywords="review accept"
        about="What this folder wants that would let the model do more. None of it applies until you accept it."
        action={acceptAll}
      >
        {pending.length + servers.length === 0 && (
          <p className="vacant">{folder ? 'Nothing.' : 'No folder is open.'}</p>
        )}
        <ul className="plain listing">
          {pending.map((item) => (
            <PendingRow key={JSON.stringify(item)} item={item} />
          ))}
        </ul>
        <Rows items={servers}>
          {({ key, name, summary }) => (
            <li key={key} className="line" data-found>
              <p className="grow">
                The MCP server {code(name)}: {code(summary)}
              </p>
              <button type="button" className="button" onClick={showServers}>
                Review
              </button>
            </li>
          )}
        </Rows>
      </Section>
      {folder && (
        <Section title="Set by this folder" about="From `.vscode/settings.json`: what tightens, and what you accepted.">
          <ValuesOf source="workspace" />
        </Section>
      )}
    </>
  );
}

function PendingRow({ item }: { item: Assignment }): ReactNode {
  const id = useId();
  const setting = holding(useListed().settings, item.key);
  const now = setting?.values.findLast(({ entry, flag }) => entry === item.entry && !flag);
  return (
    <li className="line" data-found>
      <div id={id} className="grow">
        <AssignmentText assignment={item} />
        {setting && (
          <About text={`${setting.title}: ${now ? `now \`${JSON.stringify(now.value)}\`` : 'a new entry'}`} />
        )}
      </div>
      <ShowInFile shown={{ ...item, source: 'workspace' }} />
      <button
        type="button"
        className="button"
        aria-describedby={id}
        onClick={(event) => {
          passFocusOn(event);
          act('settings.accept', [item]);
        }}
      >
        Accept
      </button>
    </li>
  );
}

export function PolicyPage(): ReactNode {
  const about = `An administrator sets these in \`${shortPath(useListed().policyFile)}\`. No setting, approval or level overrides them.`;
  return (
    <Section title="Managed by your organisation" keywords="locked" about={about}>
      <ValuesOf source="policy" />
    </Section>
  );
}

function ValuesOf({ source }: { source: SettingSource }): ReactNode {
  const found = useFinder();
  const all = useListed().settings.flatMap(({ title, values }) =>
    values
      .filter((shown) => shown.source === source && shown.flag?.kind !== 'waiting')
      .map((shown): [string, ShownValue] => [title, shown]),
  );
  if (all.length === 0) return <p className="vacant">Nothing.</p>;
  return (
    <Rows items={all.filter(([title, { key, entry }]) => found(title, key, entry))}>
      {([title, shown]) => (
        <li key={`${shown.key} ${shown.entry}`} className="line" data-found>
          <div className="grow">
            <AssignmentText assignment={shown} />
            <p className="about">{title}</p>
            {shown.flag && <FlagText flag={shown.flag} />}
          </div>
          {source === 'policy' ? <SourceMark source={source} /> : <ShowInFile shown={shown} />}
        </li>
      )}
    </Rows>
  );
}
