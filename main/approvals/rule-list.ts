import type { ListedRule } from '../../preload/contract/permissions.ts';
import type { Settings } from '../settings/resolve.ts';
import { cmdletRuleNames } from '../shell/powershell/cmdlets.ts';
import { defaultRuleNames } from '../shell/programs/index.ts';
import { commandRules } from './command-rules.ts';

/** Every command rule in force, for the settings screen and the manual. */
export function listRules(settings: Settings): ListedRule[] {
  const { rules, allowsByDefault } = commandRules(settings);
  const allowing = new Set(
    [...['cd', 'pushd', ...defaultRuleNames].toSorted(), ...cmdletRuleNames.toSorted()].filter(allowsByDefault),
  );
  return [
    ...rules.map(({ key, source, approve, line, mistake, does }) => ({
      key,
      source,
      approve,
      line,
      note: mistake ?? does,
    })),
    ...[...allowing].map((key): ListedRule => ({ key, source: 'default', approve: true, line: false })),
  ];
}
