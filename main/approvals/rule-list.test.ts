import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { resolveSettings } from '../settings/resolve.ts';
import { listRules } from './rule-list.ts';

test('the default rules in docs/commands.md are those in force (renew them with --update)', async () => {
  const none = { assignments: [], problems: [] };
  const rules = listRules(resolveSettings({ user: none, workspace: none, policy: none }, []));
  expect(rules.filter(({ approve, note }) => !approve && !/^[A-Z]/.test(note ?? ''))).toEqual([]);
  const keys = (some: typeof rules) => some.map(({ key }) => `\`${key}\``).join(', ');
  const asking = Map.groupBy(
    rules.filter(({ approve }) => !approve),
    ({ note }) => note,
  );
  const lists = [
    `These allow: ${keys(rules.filter(({ approve }) => approve))}.`,
    '',
    'These ask:',
    '',
    ...[...asking].map(([note, some]) => `- ${note}: ${keys(some)}`),
  ];
  const page = join(import.meta.dirname, '../../docs/commands.md');
  const [prose] = readFileSync(page, 'utf8').split('<!-- prettier-ignore-start -->');
  await expect(
    `${prose}<!-- prettier-ignore-start -->\n${lists.join('\n')}\n<!-- prettier-ignore-end -->\n`,
  ).toMatchFileSnapshot(page);
});
