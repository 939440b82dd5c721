import { type ReactNode, useId, useState } from 'react';
import type { ShownSetting, ShownValue } from '../../preload/contract/settings-screen.ts';
import { counted, visible } from '../../preload/contract/text.ts';
import type { ListedTool, ToolGroup } from '../../preload/contract/tools.ts';
import { useApp } from '../state/app.ts';
import { act } from '../state/bridge.ts';
import { useCatalog } from '../state/catalog.ts';
import { useUi } from '../state/ui.ts';
import { ToolSetsSection } from '../tool-sets/tool-sets-section.tsx';
import { Chevron } from '../ui/icon.tsx';
import { Problem } from '../ui/problem.tsx';
import { useAnswer } from '../ui/use-answer.ts';
import { Entries } from './entry-table.tsx';
import { Singles, Tables, useGroup } from './group.tsx';
import { Rows, Section, SourceMark } from './parts.tsx';
import { useFinder } from './search.ts';

const ELIGIBLE = 'chat.tools.eligibleForAutoApproval';

export function ToolsPage(): ReactNode {
  const settings = useGroup('tools');
  const eligible = settings.find(({ key }) => key === ELIGIBLE);
  const others = settings.filter((setting) => setting !== eligible);
  const showsSets = useFinder()('configure tool sets');
  return (
    <>
      {eligible && (
        <Section
          title={eligible.title}
          keywords={ELIGIBLE}
          about="A ticked tool asks every time, at every level, and no approval can be saved for it."
        >
          <AlwaysAsking setting={eligible} />
        </Section>
      )}
      {showsSets && (
        <div data-found>
          <ToolSetsSection />
        </div>
      )}
      <Singles of={others} title="Options" />
      <Tables of={others} />
    </>
  );
}

function AlwaysAsking({ setting }: { setting: ShownSetting }): ReactNode {
  const { catalog, error } = useCatalog(true);
  const revision = useApp(
    ({ servers, extensions, workspace }) => `${servers.revision} ${extensions.revision} ${workspace}`,
  );
  const names = useAnswer('settings.toolNames', revision).value;
  if (!catalog || !names) return <Problem text={error} />;

  const inForce = new Map(setting.values.filter(({ flag }) => !flag).map((shown) => [shown.entry, shown]));
  const tools = new Map(catalog.tools.map((tool) => [tool.id, tool]));
  const known = new Set(Object.values(names).flat());
  const strays = setting.values
    .filter(({ entry = '' }) => !known.has(entry))
    .map((shown): ShownValue => ({ ...shown, note: 'No tool here has this name now' }));
  const entriesOf = (tool: ListedTool): ShownValue[] =>
    [...new Set(names[tool.name])].flatMap((name) => inForce.get(name) ?? []);
  return (
    <>
      <ul className="plain listing">
        {catalog.groups.map(
          (group) =>
            group.kind !== 'set' && (
              <GroupRow
                key={group.id}
                {...{ group, entriesOf }}
                tools={group.tools.flatMap((id) => tools.get(id) ?? [])}
              />
            ),
        )}
      </ul>
      {strays.length > 0 && <Entries setting={{ ...setting, values: strays }} />}
    </>
  );
}

interface GroupProps {
  group: ToolGroup;
  tools: ListedTool[];
  entriesOf: (tool: ListedTool) => ShownValue[];
}

function GroupRow({ group, tools, entriesOf }: GroupProps): ReactNode {
  const found = useFinder();
  const searching = useUi((ui) => ui.settingsSearch.trim() !== '');
  const [unfolded, setUnfolded] = useState<boolean>();
  const shown = tools.filter(({ label, name }) => found(group.label, label, name));
  if (shown.length === 0) return null;

  const open = unfolded ?? searching;
  const asking = tools.filter((tool) => entriesOf(tool).some(({ value }) => value === false));
  const ofServer = ({ entry = '' }: ShownValue): boolean =>
    group.kind !== 'built-in' &&
    [group.reference, group.label, `${group.label}/*`, `${group.reference}/*`].includes(entry);
  const shared = tools.slice(0, 1).flatMap(entriesOf).filter(ofServer);
  return (
    <li className="tool-group" data-found>
      <div className="item">
        <button type="button" aria-expanded={open} onClick={() => setUnfolded(!open)}>
          <Chevron open={open} /> {visible(group.label)} <small className="grow clip">{group.description}</small>
          <small>
            {asking.length > 0 ? `${asking.length} of ${tools.length} always ask` : counted(tools.length, 'tool')}
          </small>
        </button>
      </div>
      {open && group.kind !== 'built-in' && (
        <ul className="plain">
          <Tick label="All its tools" about="Also those that it adds later" name={group.reference} entries={shared} />
        </ul>
      )}
      {open && (
        <Rows items={shown}>
          {(tool) => (
            <Tick
              key={tool.id}
              label={tool.label}
              about={tool.description}
              name={tool.reference}
              entries={entriesOf(tool)}
              fixed={shared.some(({ value }) => value === false)}
            />
          )}
        </Rows>
      )}
    </li>
  );
}

interface TickProps {
  label: string;
  about: string;
  /** The key of a new entry. */
  name: string;
  /** Those in force that name it. */
  entries: ShownValue[];
  fixed?: boolean;
}

function Tick({ label, about, name, entries, fixed }: TickProps): ReactNode {
  const id = useId();
  const asking = entries.filter(({ value }) => value === false);
  const own = entries.find(({ entry }) => entry === name);
  const mark =
    asking.find(({ source }) => source === 'policy') ?? asking.at(-1) ?? (own?.source === 'policy' ? own : undefined);
  const change = (ticked: boolean): void => {
    const source = own?.source === 'workspace' ? own.source : 'user';
    if (ticked)
      return act('settings.change', { key: ELIGIBLE, entry: name, source, value: false, replaces: own?.entry });
    for (const { entry, source: from } of asking)
      act('settings.change', { key: ELIGIBLE, entry, source: from === 'workspace' ? from : 'user' });
  };
  return (
    <li className="line tick">
      <input
        id={id}
        type="checkbox"
        checked={asking.length > 0}
        disabled={fixed || mark?.source === 'policy'}
        onChange={({ target }) => change(target.checked)}
      />
      <label htmlFor={id}>{visible(label)}</label>
      <small className="grow clip">{about}</small>
      {mark && <SourceMark source={mark.source} />}
    </li>
  );
}
