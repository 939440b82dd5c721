import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startFailure } from './start-failure.ts';

test('a full disk is named as the cause, and only when it is full', () => {
  const error = new Error('disk I/O error');
  expect(startFailure(error, tmpdir(), 0)).toMatch(/^The disk is full[^]*disk I\/O error/);
  for (const folder of [tmpdir(), join(tmpdir(), 'belay-absent')])
    expect(startFailure(error, folder)).toMatch(/^disk I\/O error\n\nIts data is in/);
});
