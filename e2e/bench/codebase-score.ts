import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Codebase } from '../../main/workspace/codebase/codebase.ts';
import { isSecretFile } from '../../main/workspace/secret-files.ts';
import { createScratch } from '../support/scratch.ts';
import { median, print } from './measure.ts';

const script = join(import.meta.dirname, '../../main/workspace/codebase/worker-main.ts');

interface Result {
  question: string;
  /** From 1, or 0 if no right file was shown. */
  place: number;
  time: number;
}

/** Prints how often a right file is among the first five, as the first question and from the index. */
export async function codebaseScore(folder: string | undefined, questionsFile: string | undefined) {
  if (!folder || !questionsFile) return console.log('  Needs --folder and --questions.');
  const { questions } = JSON.parse(readFileSync(questionsFile, 'utf8')) as {
    questions: { question: string; files: string[] }[];
  };
  const scratch = createScratch();

  const score = async (codebase: Codebase, question: string, files: string[], fromIndex: boolean) => {
    const [stop, started] = [new AbortController(), performance.now()];
    const answer = await codebase.ask(folder, question, { conceal: isSecretFile, signal: stop.signal });
    const time = performance.now() - started;
    stop.abort();
    const place = [...new Set(answer.snippets.map(({ path }) => path))].findIndex((path) => files.includes(path)) + 1;
    if (fromIndex && !answer.fromIndex) throw new Error('The index was not used.');
    return { question, place, time };
  };
  const report = (name: string, results: Result[]) => {
    const share = (top: number) => results.filter(({ place }) => place > 0 && place <= top).length / results.length;
    print(`${name}: a right file in the top five`, 100 * share(5), '%');
    print(`${name}: a right file first`, 100 * share(1), '%');
    print(`${name}: time`, median(results.map(({ time }) => time)), 'ms');
    for (const { question, place } of results) if (place === 0 || place > 5) console.log(`    missed: ${question}`);
  };

  try {
    const first: Result[] = [];
    const later: Result[] = [];
    for (const [number, { question, files }] of questions.entries()) {
      const fresh = new Codebase(script, join(scratch.userData, String(number)));
      first.push(await score(fresh, question, files, false).finally(() => fresh.close()));
    }
    report('First question', first);

    const codebase = new Codebase(script, join(scratch.userData, 'kept'));
    try {
      const options = { conceal: isSecretFile, signal: new AbortController().signal };
      const { indexed } = await codebase.ask(folder, 'index', options);
      await indexed;
      for (const { question, files } of questions) later.push(await score(codebase, question, files, true));
    } finally {
      await codebase.close();
    }
    report('From the index', later);
  } finally {
    scratch.remove();
  }
}
