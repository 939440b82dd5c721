import type { ReactNode } from 'react';
import type { SettingsGroup, ShownSetting } from '../../preload/contract/settings-screen.ts';
import { EntryTable } from './entry-table.tsx';
import { useListed } from './listed.ts';
import { Section } from './parts.tsx';
import { SettingRow } from './setting-row.tsx';

export function useGroup(group: SettingsGroup): ShownSetting[] {
  return useListed().settings.filter((setting) => setting.group === group);
}

/** Those of the settings that have one value. */
export function Singles({
  of,
  ...section
}: {
  of: ShownSetting[];
  title: string;
  about?: string;
  action?: ReactNode;
}): ReactNode {
  const singles = of.filter(({ table }) => !table);
  return (
    singles.length > 0 && (
      <Section {...section}>
        <ul className="plain listing">
          {singles.map((setting) => (
            <SettingRow key={setting.key} setting={setting} />
          ))}
        </ul>
      </Section>
    )
  );
}

export function Tables({ of }: { of: ShownSetting[] }): ReactNode {
  return of.map((setting) => setting.table && <EntryTable key={setting.key} setting={setting} />);
}

/** Every setting that the schema puts in a group. */
export function Group({ group, title }: { group: SettingsGroup; title: string }): ReactNode {
  const settings = useGroup(group);
  return (
    <>
      <Singles of={settings} title={title} />
      <Tables of={settings} />
    </>
  );
}
