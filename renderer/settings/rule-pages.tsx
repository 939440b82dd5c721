import type { ReactNode } from 'react';
import type { SettingsGroup, TestSubject } from '../../preload/contract/settings-screen.ts';
import { Singles, Tables, useGroup } from './group.tsx';
import { Tester } from './tester.tsx';
import { TrustedDomains } from './trusted-domains.tsx';

function RulePage({ group, subject }: { group: SettingsGroup; subject: TestSubject }): ReactNode {
  const settings = useGroup(group);
  return (
    <>
      <Tester subject={subject} />
      <Tables of={settings} />
      <Singles of={settings} title="Options" />
    </>
  );
}

export function TerminalRulesPage(): ReactNode {
  return <RulePage group="commands" subject="command" />;
}

export function FileRulesPage(): ReactNode {
  return <RulePage group="files" subject="path" />;
}

export function UrlRulesPage(): ReactNode {
  return (
    <>
      <RulePage group="urls" subject="url" />
      <TrustedDomains />
    </>
  );
}
