import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { modules, root, which } from '../setup/run.mjs';

test('oxlint fails on every form of an import that points upwards', () => {
  const project = mkdtempSync(path.join(tmpdir(), 'belay-lint-'));
  onTestFinished(() => rmSync(project, { recursive: true }));
  const lines = [
    "import { loop } from '../chat/loop.ts';",
    "export { log } from '../chat/log.ts';",
    "export * from '../chat/prompt.ts';",
    "export const later = await import('../chat/later.ts');",
    'export const named = await import(`../chat/${loop}.ts`);',
    "export type Chat = import('../chat/chat.ts').Chat;",
  ];
  mkdirSync(path.join(project, 'main/tools'), { recursive: true });
  writeFileSync(path.join(project, 'main/tools/call.ts'), lines.join('\n'));

  // The system's Node, as in `npm test`.
  const args = [path.join(modules, 'oxlint/bin/oxlint'), '--config', path.join(root, '.oxlintrc.json'), '-f', 'unix'];
  const { status, stdout } = spawnSync(which('node'), args, { cwd: project, encoding: 'utf8' });

  expect(stdout.match(/main\/chat is not below main\/tools/g)).toHaveLength(lines.length);
  expect(status).toBe(1);
});
