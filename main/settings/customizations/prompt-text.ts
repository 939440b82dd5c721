import { basename, dirname, parse, resolve } from 'node:path';
import { unescape } from 'node:querystring';
import type { Prompt } from './types.ts';

const VARIABLE = /\$\{(?:input:([^:}\n]{1,200})(?::([^}\n]{0,1000}))?|(\w{1,40}))\}/g;
const CODE = /^[ \t]*(`{3,}|~{3,})[^`\n]*$[^]*?(?:^[ \t]*\1|(?![^]))|`[^`\n]*`/gm;
const REFERENCE =
  /\]\((?:<([^<>\n]{1,1000})>|((?:[^\s()]|\([^\s()]{0,200}\)){1,1000}))(?: +"[^"\n]{0,1000}")?\)|(?<![\w#])#file:([^\s,;)\]]{1,1000})/g;

const FILE = { name: 'file', placeholder: 'The path of a file' };
const SELECTION = { name: 'selection', placeholder: 'The text to work on' };

/** What VS Code takes from its editor. Belay has none, so these are asked for like inputs. */
const EDITOR = new Map<string, [input: typeof FILE, derive: (value: string) => string]>([
  ['file', [FILE, String]],
  ['fileBasename', [FILE, (path) => basename(path)]],
  ['fileDirname', [FILE, dirname]],
  ['fileBasenameNoExtension', [FILE, (path) => parse(path).name]],
  ['selection', [SELECTION, String]],
  ['selectedText', [SELECTION, String]],
]);

/** What to ask the user before a prompt runs, each name once. */
export function inputsOf(body: string): { name: string; placeholder: string }[] {
  const inputs = new Map<string, string>();
  for (const [, input, hint = '', variable = ''] of body.matchAll(VARIABLE)) {
    const asked = input ? { name: input.trim(), placeholder: hint.trim() } : EDITOR.get(variable)?.[0];
    if (asked && !inputs.get(asked.name)) inputs.set(asked.name, asked.placeholder);
  }
  return [...inputs].map(([name, placeholder]) => ({ name, placeholder }));
}

/** A variable without a value stays as it is written. A value is only text: links and variables in it do nothing. */
export function fillPrompt(
  prompt: Pick<Prompt, 'body' | 'path'>,
  values: { root: string | null; inputs: Record<string, string> },
): { text: string; /** Absolute paths that its Markdown links and #file: references name. */ files: string[] } {
  const { root } = values;
  const inputs = new Map(Object.entries(values.inputs));
  const valueOf = (variable: string): string | null | undefined => {
    if (variable === 'workspaceFolder') return root;
    if (variable === 'workspaceFolderBasename') return root && basename(root);
    const [input, derive] = EDITOR.get(variable) ?? [];
    const given = input && inputs.get(input.name);
    return given ? derive?.(given) : undefined;
  };
  const fill = (text: string): string =>
    text.replace(
      VARIABLE,
      (written, input: string | undefined, _hint, variable: string) =>
        (input ? inputs.get(input.trim()) : valueOf(variable)) ?? written,
    );

  const files = new Set<string>();
  for (const [, bracketed, link, reference] of prompt.body.replace(CODE, ' ').matchAll(REFERENCE)) {
    const written = reference?.replace(/[.:!?]{1,3}$/, '') ?? unescape((bracketed ?? link ?? '').replace(/#.*/, ''));
    const target = fill(written);
    const isUrl = /^(?:[a-z][a-z\d+.-]+:|[/\\]{2})/i.test(target);
    // The user gives a path from the workspace, and need not know where the prompt file lies.
    const base = (written.startsWith('${') && root) || dirname(prompt.path);
    if (target && !isUrl && !target.includes('${') && !target.includes('\0')) files.add(resolve(base, target));
  }
  return { text: fill(prompt.body), files: [...files] };
}
