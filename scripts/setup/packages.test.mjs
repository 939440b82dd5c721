import { expect, test } from 'vitest';
import { matchesLock, nodeProblem } from './packages.mjs';

test.each(['20.19.0', '22.12.0', '24.0.0'])('Node %s will do', (version) => {
  expect(nodeProblem(version)).toBeUndefined();
});

test.each(['18.20.4', '20.18.3', '21.7.3', '22.11.0'])('Node %s is named as too old', (version) => {
  expect(nodeProblem(version)).toContain(`Node ${version} is too old`);
});

const zod = { version: '4.0.0', integrity: 'a' };
const locked = { '': {}, 'node_modules/zod': zod, 'node_modules/fsevents': { version: '2.0.0', optional: true } };

test('an install is current without the packages of other platforms', () => {
  expect(matchesLock(locked, { 'node_modules/zod': zod })).toBe(true);
});

test.each([
  ['is missing', undefined],
  ['has another version', { ...zod, version: '3.0.0' }],
  ['has other contents', { ...zod, integrity: 'b' }],
])('an install is stale when a package %s', (_, found) => {
  expect(matchesLock(locked, { 'node_modules/zod': found })).toBe(false);
});
