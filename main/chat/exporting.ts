import { secretFinder } from '../approvals/secrets-in-text.ts';
import { masker, maskOf } from '../tools/masks.ts';
import { EnvFiles, type Secret } from '../workspace/env-files.ts';

export async function secretsOfWorkspaces(roots: Iterable<string | null>): Promise<Secret[]> {
  const secrets: Secret[] = [];
  for (const root of roots) {
    const files = new EnvFiles(root);
    files.search();
    secrets.push(...(await files.secrets()));
  }
  return secrets;
}

/** Hides secrets in what leaves Belay. Pass every workspace, since a secret of one can turn up in a chat of another. */
export async function secretHider(
  roots: Iterable<string | null>,
  known: readonly Secret[],
): Promise<((text: string) => string) | undefined> {
  // An input is JSON, in which a secret's quotes and backslashes are escaped.
  const secrets = [...known, ...(await secretsOfWorkspaces(roots))].flatMap((secret) => {
    const escaped = JSON.stringify(secret.value).slice(1, -1);
    return escaped === secret.value ? [secret] : [secret, { ...secret, value: escaped }];
  });
  const [mask, find] = [masker(secrets), secretFinder(secrets)];
  if (!mask) return undefined;
  const unlessEncoded = (text: string): string => {
    const encoded = find(text);
    return encoded ? maskOf(encoded) : text;
  };
  // Where an encoded secret starts and ends is not known, so its line goes, or all of the text if it spans several.
  return (text) => {
    const masked = mask(text);
    return find(masked) ? unlessEncoded(masked.split('\n').map(unlessEncoded).join('\n')) : masked;
  };
}
