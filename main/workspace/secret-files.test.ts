import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { isSecretFile } from './secret-files.ts';

const paths = (names: string) => names.split(' ').map((name) => resolve('/home/.me/project', name));

test('keys and credentials are secret in any folder and case', () => {
  const names =
    '.env .ENV a/.env.local .env-prod prod.env tls.key id_ed25519 .npmrc .netrc .aws/config credentials.json';
  expect(paths(names).filter((path) => !isSecretFile(path))).toEqual([]);
});

test('examples, public keys and code are not', () => {
  const names = '.env.example .env.local.sample .env-template id_rsa.pub env.ts credentials.ts .env/lib/site.py .envrc';
  expect(paths(names).filter(isSecretFile)).toEqual([]);
});
