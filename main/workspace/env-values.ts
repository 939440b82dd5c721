import { parseEnv } from 'node:util';

const MIN_LENGTH = 16;
const SECRET_NAME = /KEY|SECRET|TOKEN|PASS|PWD|CREDENTIAL|SALT/i;
/** Where a digit meets a letter, or a capital follows a small letter. Words and version numbers have few. */
const BREAKS = /\d(?=[A-Za-z])|[A-Za-z](?=\d)|[a-z](?=[A-Z])/g;

function looksRandom(text: string): boolean {
  return (text.match(BREAKS)?.length ?? 0) >= Math.max(4, text.length / 8);
}

/** Under a telling name less evidence will do, but a path or a placeholder such as `your-api-key-here` is no secret. */
function couldBeSecret(text: string): boolean {
  return !/^([.~]?\/|[A-Za-z]:\\|\$\{)/.test(text) && /\d|[a-z][A-Z]/.test(text);
}

function secretParts(name: string, word: string): string[] {
  if (!/^[\w+:-]+:\/\//.test(word))
    return looksRandom(word) || (SECRET_NAME.test(name) && couldBeSecret(word)) ? [word] : [];
  // The host and the rest of an address stay readable.
  const password = /\/\/[^:/]*:([^/]+)@/.exec(word)?.[1] ?? '';
  return [password].filter(couldBeSecret).concat(word.split(/[:@/?&=;]/).filter(looksRandom));
}

/** The long, random-looking values in the text of a `.env` file. A key of several lines gives one for each. */
export function secretValues(text: string): { name: string; value: string }[] {
  return Object.entries(parseEnv(text)).flatMap(([name, whole = '']) =>
    [...new Set(whole.split(/\s+/).flatMap((word) => secretParts(name, word)))]
      .filter((value) => value.length >= MIN_LENGTH)
      .map((value) => ({ name, value })),
  );
}
