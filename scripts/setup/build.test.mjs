import { mkdirSync, mkdtempSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { buildIsStale } from './build.mjs';

function builtProject() {
  const project = mkdtempSync(path.join(tmpdir(), 'belay-build-'));
  onTestFinished(() => rmSync(project, { recursive: true }));
  const files = ['main/chat/loop.ts', 'main/chat/loop.test.ts', 'README.md', 'out/main/index.js', 'out/.built'];
  for (const file of files) {
    mkdirSync(path.join(project, file, '..'), { recursive: true });
    writeFileSync(path.join(project, file), '');
  }
  for (const file of [...files, 'main/chat', 'main']) utimesSync(path.join(project, file), 1000, 1000);
  return project;
}

test.each([
  ['main/chat/loop.ts', true],
  ['main/chat/loop.test.ts', false],
  ['README.md', false],
])('editing %s makes the build stale: %s', (file, stale) => {
  const project = builtProject();
  writeFileSync(path.join(project, file), 'edited');
  expect(buildIsStale(project)).toBe(stale);
});

test.each(['main/chat/loop.ts', 'out/main/index.js', 'out/.built'])('deleting %s makes the build stale', (file) => {
  const project = builtProject();
  rmSync(path.join(project, file));
  expect(buildIsStale(project)).toBe(true);
});
