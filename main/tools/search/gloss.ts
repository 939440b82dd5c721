import { CHINESE_WORDS } from './chinese-words.ts';

const HAN = /\p{sc=Han}+/gu;
const LONGEST_WORD = 4;

let english: Map<string, string> | undefined;

/** Takes the longest known word at each place, and passes over unknown characters. */
function glossRun(run: string): string {
  english ??= new Map(
    Array.from(CHINESE_WORDS.matchAll(/(\S+) ([a-z ]+)/g), ([, word = '', meaning = '']) => [word, meaning]),
  );
  let gloss = ' ';
  for (let at = 0; at < run.length; at++)
    for (let length = Math.min(LONGEST_WORD, run.length - at); length > 1; length--) {
      const meaning = english.get(run.slice(at, at + length));
      if (!meaning) continue;
      gloss += `${meaning} `;
      at += length - 1;
      break;
    }
  return gloss;
}

/** Puts English for Chinese, word for word, so that a query in one meets a description in the other. */
export function glossed(text: string): string {
  return text.replace(HAN, glossRun);
}

/** What `glossed` takes out. */
export function hanOf(text: string): string {
  return text.match(HAN)?.join(' ') ?? '';
}
