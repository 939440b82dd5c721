import { chmodSync, chownSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createScratch } from '../../e2e/support/scratch.ts';
import { readPolicy, systemPolicyFile } from './policy.ts';
import { resolveSettings } from './resolve.ts';

const NONE = { assignments: [], problems: [] };
const RESTRICTION = { key: 'chat.tools.eligibleForAutoApproval', entry: 'b', value: false };
const WIDE = JSON.stringify({
  ChatToolsAutoApprove: true,
  ChatAgentMode: true,
  ChatMCP: 'all',
  ChatToolsTerminalEnableAutoApprove: true,
  ChatToolsEligibleForAutoApproval: { a: true, b: false },
});

function setUp(text: string) {
  const scratch = createScratch();
  onTestFinished(scratch.remove);
  const file = join(scratch.base, 'etc', 'policy.json');
  scratch.write({ [file]: text });
  chmodSync(file, 0o644);
  chmodSync(dirname(file), 0o755);
  return { scratch, file, read: (path = file) => readPolicy(path, process.getuid?.()) };
}

test.skipIf(process.platform === 'win32')('a policy that others can write or replace only restricts', () => {
  const { scratch, file, read } = setUp(WIDE);
  const link = join(scratch.base, 'link.json');
  symlinkSync(file, link);
  for (const path of [file, link]) expect(read(path)).toMatchObject({ assignments: { length: 6 }, problems: [] });
  for (const [open, mode] of [
    [file, 0o666],
    [dirname(file), 0o777],
  ] as const) {
    chmodSync(open, mode);
    for (const path of [file, link])
      expect(read(path)).toMatchObject({
        assignments: [RESTRICTION],
        problems: [{ message: expect.stringContaining(`can write ${open}`), suspendsApprovals: false }],
      });
    chmodSync(open, 0o755);
  }
});

test('a policy of an ordinary user only restricts', () => {
  const { file } = setUp(WIDE);
  if (process.getuid?.() === 0) chownSync(file, 1234, 1234);
  expect(readPolicy(file).assignments).toEqual([RESTRICTION]);
});

test.for(['{ "ChatMCP": "all", oops', '{ "ChatMCP": "None" }', '{ "chat.mcp.access": "none" }'])(
  'no server runs under the faulty policy %s',
  (text) => {
    const settings = resolveSettings({ user: NONE, workspace: NONE, policy: setUp(text).read() }, []);
    expect(settings['chat.mcp.access'].value).toBe('none');
  },
);

test('ProgramFiles cannot lead away from a policy in the usual place', () => {
  const variables = { ProgramFiles: 'D:\\Mine' };
  expect(systemPolicyFile('win32', variables, () => true)).toBe('C:\\Program Files\\Belay\\policy.json');
  expect(systemPolicyFile('win32', variables, () => false)).toBe('D:\\Mine\\Belay\\policy.json');
});
