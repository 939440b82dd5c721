import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createMultibyteEncoder } from '@exodus/bytes/multi-byte.js';
import { createSinglebyteEncoder } from '@exodus/bytes/single-byte.js';
import { expect, test } from 'vitest';
import { startBackend } from '../../e2e/support/backend.ts';
import { readAttachment } from './attached-file.ts';
import { decodeText } from './attached-text.ts';

test('text is read in the usual encodings', () => {
  const french = 'Le café est très chaud, et il coûte 3 € à la gare.\n';
  const russian = 'Не удалось подключиться к базе данных, повторите попытку позже.\n';
  const japanese = 'データベースに接続できませんでした。しばらくしてからもう一度お試しください。\n';
  const chinese = '无法连接到数据库，请检查网络设置，然后在几分钟之后再试一次。\n';
  const cases: [string, Uint8Array][] = [
    [french, Buffer.from(`\uFEFF${french.replace('\n', '\r\n')}`)],
    [japanese, Buffer.from(`\uFEFF${japanese}`, 'utf16le')],
    [russian, Buffer.from(russian, 'utf16le')],
    [french, Buffer.from(french, 'utf16le').swap16()],
    [french, createSinglebyteEncoder('windows-1252')(french)],
    [russian, createSinglebyteEncoder('windows-1251')(russian)],
    [japanese, createMultibyteEncoder('shift_jis')(japanese)],
    [chinese, createMultibyteEncoder('gbk')(chinese)],
  ];
  for (const [text, bytes] of cases) expect(decodeText(bytes)?.text).toBe(text);
});

test('a file is attached whole or refused, and its secrets go only with a yes', async () => {
  const key = 'q8Zr4Lm2Xv9Tb6Nc1Hs7Kd3W';
  const { backend, scratch } = await startBackend({ files: { '.env': `API_TOKEN=${key}\n` } });
  const read = (name: string, content: string, allowed = false) =>
    readAttachment(backend, scratch.root, {
      name,
      path: join(scratch.root, name),
      bytes: Buffer.from(content),
      allowed,
    });
  symlinkSync(join(scratch.root, '.env'), join(scratch.root, 'link.txt'));
  for (const name of ['.env', 'link.txt']) expect(await read(name, key)).toBe('secret');
  expect(await read('notes', '-----BEGIN OPENSSH PRIVATE KEY-----\r\nabc')).toBe('secret');
  expect(await read('.env', key, true)).toMatchObject({ secret: true, content: [{ text: key }] });
  expect(await read('a.log', key)).toMatchObject({
    note: 'Secrets are masked.',
    content: [{ text: '[masked secret: API_TOKEN]' }],
  });
  expect(await read('a', '語'.repeat(200_000))).toMatchObject({ content: [{ text: '語'.repeat(200_000) }] });
  await expect(read('a', 'a'.repeat(200_001))).rejects.toThrow('200,001 characters, and the limit is 200,000');
  await expect(read('a', '語'.repeat(400_000))).rejects.toThrow('1.1 MB of text');
  await expect(read('a.zip', 'PK\x03\x04\0\0\0')).rejects.toThrow('binary');
  await expect(read('a', '')).rejects.toThrow('empty');

  const pdf = (content: string) =>
    `%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length ${content.length}>> stream\n${content}\nendstream endobj\ntrailer <</Root 1 0 R>>`;
  expect(await read('a.pdf', pdf('BT /F 12 Tf 50 700 Td (Hello) Tj ET'))).toMatchObject({
    content: [{ text: '## Page 1\n\nHello' }],
  });
  await expect(read('a.pdf', pdf(''))).rejects.toThrow('scan');
});
