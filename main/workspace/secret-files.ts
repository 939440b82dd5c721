import { sep } from 'node:path';
import picomatch from 'picomatch';
import { onFirstUse } from '../processes/first-use.ts';

const envFiles = ['.env', '.env[._-]*', '*.env', '.dev.vars'];

const secrets = [
  ...envFiles,
  '*.{pem,key,p8,p12,pfx,ppk,jks,keystore,kdbx}',
  'id_{rsa,dsa,ecdsa,ed25519}*',
  '{.npmrc,.yarnrc.yml,.pypirc,.netrc,_netrc,.pgpass,.my.cnf,.htpasswd,.git-credentials,.vault-token,.dockercfg}',
  '{,.}credentials{,.json,.xml,.yml,.yaml,.toml,.csv,.ini}',
  '{,.}secrets.{json,yml,yaml,toml,ini}',
  '{client_secret*,service-account*,service_account*,application_default_credentials}.json',
  '{kubeconfig,*.tfstate,*.tfstate.backup}',
  '{.ssh,.gnupg,.aws,.azure,.password-store,.config/gcloud}/**',
  '{.kube/config,.docker/config.json,.config/gh/hosts.yml}',
];

const notSecrets = [
  '*.pub',
  '{.env,*.env}{,.*}.{example,sample,template,dist,defaults}',
  '{example,sample,template}.env',
  '.env{,.*}{-,_}{example,sample,template}',
];

// Case is ignored on every system: a needless question costs less than a leak on a file system that folds it.
const matcher = (globs: string[]): (() => RegExp) =>
  onFirstUse(
    () =>
      new RegExp(
        globs.map((glob) => picomatch.makeRe(`**/${glob}`, { dot: true, windows: false }).source).join('|'),
        'is',
      ),
  );

const envFile = matcher(envFiles);
const secret = matcher(secrets);
const notSecret = matcher(notSecrets);

/** Whether a file's name and place say that it holds keys or passwords. */
export function isSecretFile(path: string): boolean {
  const slashed = path.split(sep).join('/');
  return secret().test(slashed) && !notSecret().test(slashed);
}

export function isEnvFile(name: string): boolean {
  return envFile().test(name) && isSecretFile(name);
}
