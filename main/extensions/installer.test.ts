import { existsSync, lstatSync, readdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { ZipFile } from 'yazl';
import { startBackend } from '../../e2e/support/backend.ts';
import { EXAMPLE, putExtension } from '../../e2e/support/extensions.ts';
import { offerOf } from '../../e2e/support/external-tools.ts';
import { createScratch } from '../../e2e/support/scratch.ts';
import { Installer } from './installer.ts';
import { unpack } from './unpack.ts';

const MANIFEST = JSON.stringify({ name: 'a', publisher: 'b', engines: { vscode: '*' } });

function zipOf(files: Record<string, string | [content: string, mode: number]>): Promise<Buffer> {
  const zip = new ZipFile();
  for (const [name, file] of Object.entries(files)) {
    const [content, mode] = typeof file === 'string' ? [file] : file;
    zip.addBuffer(Buffer.from(content), name, { mode });
  }
  zip.end();
  return buffer(zip.outputStream);
}

test('a faulty archive is refused with its cause, and leaves nothing', async () => {
  const { scratch, backend } = await startBackend();
  const installer = new Installer(backend.extensions);
  const archive = join(scratch.base, 'a.vsix');
  const preview = (content: Buffer | string) => {
    writeFileSync(archive, content);
    return installer.preview(archive);
  };
  const withManifest = (json: string) => zipOf({ 'extension/package.json': json });
  // The library writes no such name.
  const leaving = (await zipOf({ 'extension/UP/UP/out': 'x' })).toString('latin1').replaceAll('UP/UP', '../..');
  await expect(preview(Buffer.from(leaving, 'latin1'))).rejects.toThrow('invalid relative path');
  await expect(preview('text')).rejects.toThrow('It is no .vsix archive');
  await expect(preview(await zipOf({ readme: '' }))).rejects.toThrow('It has no package.json');
  await expect(preview(await withManifest('{\n"name" }'))).rejects.toThrow('Line 2 of its package.json');
  await expect(preview(await withManifest(MANIFEST.replace('"a"', '"../a"')))).rejects.toThrow('mistake in name');
  await expect(preview(await withManifest(MANIFEST.replace('{', '{"main":"out/a",')))).rejects.toThrow(
    'Build it first',
  );
  await expect(installer.preview(scratch.root)).rejects.toThrow('It has no package.json');
  expect(readdirSync(backend.extensions.folder, { recursive: true }).filter((name) => name !== '.staging')).toEqual([]);

  const { token } = await preview(
    await zipOf({ 'extension/package.json': MANIFEST, 'extension/link': [scratch.root, 0o120777] }),
  );
  await installer.install(token);
  expect(lstatSync(join(backend.extensions.folder, 'b.a/link')).isFile()).toBe(true);

  writeFileSync(archive, await zipOf({ 'extension/a': '0'.repeat(2 ** 21), 'extension/b': '' }));
  await expect(unpack(archive, join(scratch.base, 'x'), { bytes: 2 ** 20, files: 9 })).rejects.toThrow(
    'more than 1 MB',
  );
  expect(existsSync(join(scratch.base, 'x'))).toBe(false);
  await expect(unpack(archive, join(scratch.base, 'x'), { bytes: 2 ** 22, files: 1 })).rejects.toThrow(
    'more than 1 file',
  );
  writeFileSync(archive, await zipOf({ [`extension/${'a/'.repeat(9)}b`]: '' }));
  await expect(unpack(archive, join(scratch.base, 'y'), { bytes: 9, files: 9 })).rejects.toThrow('more than 9 files');

  await preview(await withManifest(MANIFEST));
  await installer.cancel();
  expect(readdirSync(backend.extensions.folder)).toEqual(['b.a']);
});

test.skipIf(process.platform === 'win32')('the copy of a folder does not depend on what its links reach', async () => {
  const scratch = createScratch();
  onTestFinished(scratch.remove);
  scratch.write({ 'own/package.json': MANIFEST, 'library/index.js': 'shared' });
  const [own, copy] = [join(scratch.root, 'own'), join(realpathSync(scratch.base), 'copy')];
  symlinkSync('../library', join(own, 'library'));
  symlinkSync(own, join(scratch.root, 'library/back'));
  symlinkSync('nowhere', join(own, 'broken'));
  await unpack(own, copy);
  scratch.write({ 'library/index.js': 'changed' });
  expect(readFileSync(join(copy, 'library/index.js'), 'utf8')).toBe('shared');
  expect(realpathSync(join(copy, 'library/back'))).toBe(copy);
});

test('an update takes the old version’s place, and neither it nor removal keeps approvals', async () => {
  const app = await startBackend();
  const { extensions, store } = app.backend;
  const { root } = app.scratch;
  const installer = new Installer(extensions);
  const listed = () => extensions.view(root).list.map(({ key, version, state }) => [key, version, state]);
  putExtension(app.scratch, 'old', { manifest: { publisher: 'Belay', name: 'todos', version: '0.9.0' } });
  const { token, replaces } = await installer.preview(EXAMPLE);
  expect([replaces, listed()]).toEqual(['0.9.0', [['old', '0.9.0', 'idle']]]);
  await installer.install(token);
  expect(listed()).toEqual([['belay.todos', '1.0.0', 'idle']]);

  const chat = app.newChat();
  const { review } = await app.ask(chat, 'todos_find', {});
  expect(await app.allow(chat, { save: offerOf(review.offers, 'server', 'always') })).toBe('There are none.');
  const approvals = store.get('approvals');
  expect(approvals).toHaveLength(1);
  await extensions.session('belay.todos', root).memory.set({ mayUseModels: true });
  await installer.install((await installer.preview(EXAMPLE)).token);
  expect([await app.asks(chat, 'todos_find', {}), extensions.view(root).list[0]?.mayUseModels]).toEqual([true, false]);
  await store.set('approvals', approvals);
  await extensions.control(root, { key: 'belay.todos', action: 'disable' });
  expect([listed(), extensions.tools(root)]).toEqual([[['belay.todos', '1.0.0', 'disabled']], []]);
  await extensions.control(root, { key: 'belay.todos', action: 'remove' });
  expect([listed(), store.get('approvals'), readdirSync(join(app.scratch.userData, 'extension-data'))]).toEqual([
    [],
    [],
    [],
  ]);
});
