import type { ReactNode } from 'react';
import type { RuleName } from '../../preload/contract/permissions.ts';
import { describeRule, visible } from '../../preload/contract/text.ts';
import { showSettings } from '../state/ui.ts';

export function RuleLink({ rule }: { rule: RuleName }): ReactNode {
  return (
    <button
      type="button"
      className="link"
      title="Show this rule in the settings"
      onClick={() => showSettings('terminal', rule)}
    >
      {visible(describeRule(rule))}
    </button>
  );
}
