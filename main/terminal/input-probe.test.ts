import { expect, test } from 'vitest';
import { judgeEvidence } from './input-probe.ts';

test.each([
  ['Overwrite? [y/N] ', 'input'],
  ['Press any key to continue', 'input'],
  ['package name: (demo) ', 'input'],
  ['Enter passphrase for key id_ed25519: ', 'secret'],
  ['Token name: ', 'input'],
  ['Token for example.com: ', 'secret'],
  ['Compiling...', undefined],
  ['', undefined],
])('where the system tells nothing, the line "%s" wants %s', (line, wanted) => {
  expect(judgeEvidence({ line, recent: line })).toBe(wanted);
});

test('a line read with the echo off is a secret, whatever it asks', () => {
  expect(judgeEvidence({ line: 'Mot de passe', recent: '', modes: { canonical: true, echo: false } })).toBe('secret');
});

test("a menu waits for input, and a server's key hints do not", () => {
  const raw = { line: '', modes: { canonical: false, echo: false }, blockedOn: 'events' };
  expect(judgeEvidence({ ...raw, recent: '? Pick a framework\n❯ React\n  Vue' })).toBe('input');
  expect(judgeEvidence({ ...raw, recent: 'Local: http://localhost:5173\npress h + enter for help' })).toBeUndefined();
});

test('a choice on the line above the cursor waits for input', () => {
  expect(judgeEvidence({ line: '', recent: 'Continue? (y/N)', blockedOn: 'events' })).toBe('input');
});
