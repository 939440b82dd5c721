import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { declarations } from './schema.ts';

const page = join(import.meta.dirname, '../../docs/settings.md');
const code = (value: unknown) => `\`${JSON.stringify(value)}\``;
const row = (...cells: string[]) => `| ${cells.join(' | ')} |`;

function reference() {
  const rows = [];
  const lists = [];
  for (const [key, { default: value, table, workspace, policy, description }] of declarations) {
    const isLong = table && Object.keys(value).length > 0;
    if (isLong) lists.push('', `The default of \`${key}\`:`, '', '```json', JSON.stringify(value, null, 2), '```');
    const inWorkspace = typeof workspace === 'object' ? 'if it tightens, or once accepted' : workspace ? 'yes' : 'no';
    rows.push(
      row(`\`${key}\``, isLong ? 'below' : code(value), description, inWorkspace, policy ? `\`${policy}\`` : ''),
    );
  }
  const head = [row('Setting', 'Default', 'Meaning', 'In a workspace', 'Policy name'), row(...Array(5).fill('---'))];
  return [...head, ...rows, ...lists].join('\n');
}

test('the reference in docs/settings.md is the schema (renew it with --update)', async () => {
  const [prose] = readFileSync(page, 'utf8').split('<!-- prettier-ignore-start -->');
  const generated = `<!-- prettier-ignore-start -->\n${reference()}\n<!-- prettier-ignore-end -->\n`;
  await expect(prose + generated).toMatchFileSnapshot(page);
});

test('every default is a value that a user could write', () => {
  for (const [key, { type, table, default: value }] of declarations)
    for (const each of table ? Object.values(value) : [value]) expect(type.safeParse(each).success, key).toBe(true);
});
