import { basename, dirname } from 'node:path';
import type { SettingsProblem } from '../../../preload/contract/settings.ts';
import { splitFrontMatter } from './front-matter.ts';
import { MAX_PROBLEMS_IN_FILE } from './limits.ts';
import { parseToolSets } from './tool-set-file.ts';
import { type Customizations, problemAt, type Source } from './types.ts';

export type Parsed = Partial<Customizations> & { problems: SettingsProblem[] };

const MAX_SKILL_DESCRIPTION = 1024;
const EVERYTHING = new Set(['**', '**/*', '*']);

/** What can follow a slash in the message box. */
const commandName = (name: string): string => name.normalize().replace(/[^\p{L}\p{M}\p{N}_.:-]+/gu, '-');

async function parseMarkdown(text: string, { kind, path, inWorkspace }: Source): Promise<Parsed> {
  const problems: SettingsProblem[] = [];
  const report = (line: number, message: string): void => void problems.push(problemAt(path, line, message));
  if (kind === 'alwaysOn') {
    const file = { path, inWorkspace, name: basename(path), description: '', body: text.trim() };
    return { problems, instructions: file.body ? [{ ...file, always: true, applyTo: [] }] : [] };
  }

  const { keys, body } = await splitFrontMatter(text, report);
  const name = keys.text('name') || basename(path).replace(/(\.(prompt|agent|chatmode|instructions))?\.md$/i, '');
  const file = { path, inWorkspace, name, description: keys.text('description'), body };
  if (kind === 'instructions' || kind === 'rule') {
    const applyTo = [...keys.list('applyto'), ...keys.list('paths')];
    const always = applyTo.some((glob) => EVERYTHING.has(glob)) || (kind === 'rule' && applyTo.length === 0);
    return { problems, instructions: body ? [{ ...file, always, applyTo }] : [] };
  }

  const hint = keys.text('argument-hint');
  const userInvocable = keys.flag('user-invocable') ?? keys.flag('user-invokable') ?? true;
  if (kind === 'skill') {
    if (!file.description) report(1, 'A skill needs a description, by which the model knows when to use it');
    const modelInvocable = file.description !== '' && !keys.flag('disable-model-invocation');
    const about = {
      name: commandName(basename(dirname(path))),
      description: file.description.slice(0, MAX_SKILL_DESCRIPTION).toWellFormed(),
    };
    return { problems, skills: [{ ...file, ...about, hint, userInvocable, modelInvocable }] };
  }

  const disallowed = keys.disallowedTools();
  const runs = { ...file, hint, models: keys.list('model').filter((it) => it !== 'inherit'), tools: keys.tools() };
  if (kind === 'agent') return { problems, agents: [{ ...runs, disallowed, userInvocable }] };
  if (disallowed?.[0]) report(disallowed[0].line, 'disallowedTools is for agents. List a prompt’s tools under tools');
  const agent = keys.text('agent') || keys.text('mode') || undefined;
  return { problems, prompts: [{ ...runs, name: commandName(name), agent }] };
}

export async function parseFile(written: string, source: Source): Promise<Parsed> {
  const text = written.replace(/\r\n?/g, '\n');
  const parsed = source.kind === 'toolSets' ? parseToolSets(text, source) : await parseMarkdown(text, source);
  return { ...parsed, problems: parsed.problems.slice(0, MAX_PROBLEMS_IN_FILE) };
}
