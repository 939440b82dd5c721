import { expect, test } from 'vitest';
import { startBackend } from '../../e2e/support/backend.ts';

test('the system text and all tool definitions stay under 10,000 bytes', async () => {
  const app = await startBackend();
  await app.call(app.newChat(), 'list_dir', {});
  const { system, body } = app.model.requests[0];
  expect(Buffer.byteLength(system + JSON.stringify(body.tools))).toBeLessThan(10_000);
});
