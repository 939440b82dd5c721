import { expect, test } from 'vitest';
import { importProblem } from './import-directions.mjs';

test.each([
  ['main/index.ts', './desktop/window.ts'],
  ['main/chat/loop.ts', '../settings/schema.ts'],
  ['main/tools/builtin/read-file.ts', '../tool.ts'],
  ['main/tools/builtin/read-file.ts', '../../workspace/paths.ts'],
  ['main/settings/schema.ts', '../../preload/contract/settings.ts'],
  ['main/terminal/shell.ts', '../../resources/bash.sh?raw'],
  ['main/desktop/store.ts', 'electron-store'],
  ['main/settings/schema.test.ts', '../../e2e/support/folder.ts'],
  ['preload/index.ts', 'electron'],
  ['preload/contract/chat.ts', 'zod'],
  ['preload/contract/chat.ts', './models.ts'],
  ['renderer/chat/row.tsx', '../ui/button.tsx'],
  ['renderer/chat/row.tsx', '../../preload/contract/chat.ts'],
  ['e2e/support/app.ts', 'electron'],
])('%s may import %s', (file, specifier) => {
  expect(importProblem(file, specifier)).toBeUndefined();
});

test.each([
  ['main/tools/call.ts', '../chat/loop.ts', 'not below'],
  ['main/approvals/gate.ts', '../terminal/pty.ts', 'not below'],
  ['main/tools/builtin/read-file.ts', '../../models/request.ts', 'not below'],
  ['main/chat/loop.ts', '../index.ts', 'no step'],
  ['main/utils/text.ts', '../settings/schema.ts', 'no step'],
  ['main/index.ts', 'electron', 'Only main/desktop'],
  ['main/chat/loop.ts', 'electron/main', 'Only main/desktop'],
  ['preload/index.ts', 'electron-store', 'Only main/desktop'],
  ['renderer/index.tsx', 'electron', 'Only main/desktop'],
  ['renderer/index.tsx', '../main/chat/loop.ts', 'Outside itself'],
  ['renderer/index.tsx', '../preload/index.ts', 'Outside itself'],
  ['main/chat/loop.ts', '../../renderer/ui/button.tsx', 'Outside itself'],
  ['main/chat/loop.ts', '../../e2e/support/folder.ts', 'Outside itself'],
  ['preload/contract/chat.ts', 'node:path', 'only zod'],
  ['preload/contract/chat.ts', '../index.ts', 'only zod'],
])('%s may not import %s', (file, specifier, reason) => {
  expect(importProblem(file, specifier)).toContain(reason);
});

test('only the preload script takes ipcRenderer', () => {
  expect(importProblem('preload/index.ts', 'electron', ['ipcRenderer'])).toBeUndefined();
  expect(importProblem('main/desktop/ipc.ts', 'electron', ['ipcRenderer'])).toContain('ipcRenderer');
});
