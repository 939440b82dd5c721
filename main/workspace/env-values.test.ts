import { hash } from 'node:crypto';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { secretValues } from './env-values.ts';

const found = (text: string) => secretValues(text).map(({ value }) => value);
const TOKEN = 'q7Zr2LmX9vKd4TnB8wYc';

test.each([
  [`A=${TOKEN}`, [TOKEN]],
  [`export A="${TOKEN}" # why\r\n`, [TOKEN]],
  [`A='Bearer ${TOKEN}'`, [TOKEN]],
  [`A="-----BEGIN X-----\n${TOKEN}\n-----END X-----"`, [TOKEN]],
  ['DB=postgres://me:correcthorsebattery9@db.example.com:5432/app', ['correcthorsebattery9']],
  [`HOOK=https://example.com/hooks/${TOKEN}?a=1`, [TOKEN]],
  ['DB_PASSWORD=correcthorsebattery9', ['correcthorsebattery9']],
])('finds the secret in %j', (text, expected) => {
  expect(found(text)).toEqual(expected);
});

test.each([
  'PASSWORD=a1B2c3',
  'API_KEY=your-api-key-goes-here',
  'KEY_FILE=/home/me2/certs/server.pem',
  'MODEL=claude-sonnet-4-5-20250929',
  'URL=https://my-app-1.eu-west-1.example.com/api/v2',
  'CLASS=com.example.MainApplication',
])('leaves %j readable', (text) => {
  expect(found(text)).toEqual([]);
});

test('generated tokens are found under any name', async () => {
  const property = fc.property(fc.nat(), fc.constantFrom('hex', 'base64', 'base64url'), (number, encoding) => {
    const token = hash('sha256', String(number), encoding);
    expect(found(`A=${token}`)).toEqual([token]);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
