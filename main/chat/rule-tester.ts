import type { ChatSummary } from '../../preload/contract/chat.ts';
import { type Effect, urlStep } from '../../preload/contract/permissions.ts';
import type { SettingsResponses, TestSubject } from '../../preload/contract/settings-screen.ts';
import { webUrl } from '../approvals/addresses.ts';
import { fetchWebpage } from '../tools/builtin/fetch-webpage.ts';
import { readFile } from '../tools/builtin/read-file.ts';
import { replaceStringInFile } from '../tools/builtin/replace-string-in-file.ts';
import { runInTerminal } from '../tools/builtin/run-in-terminal.ts';
import { namesOf, type Tool } from '../tools/tool.ts';
import { absolutePath } from '../workspace/paths.ts';
import { guidesOf } from './guidance.ts';
import { outfitter } from './outfit.ts';
import { type ChatServices, equip } from './services.ts';

type Step = [name: string, tool: Tool, effect: Effect];

/** What the gate of a new chat would say, with the aliases of the user's shell. Nothing is run, sent or written. */
export async function testRules(
  services: ChatServices,
  root: string | null,
  subject: TestSubject,
  text: string,
): Promise<SettingsResponses['settings.test']> {
  const chat = { id: 'tester', workspace: root, title: '', level: 'ask' } as ChatSummary;
  const files = await services.customizations.read(root);
  const { gate, context, envFiles } = equip(
    services,
    () => chat,
    () => undefined,
    () => guidesOf(files),
  );
  const steps: Record<TestSubject, () => Step[]> = {
    command: () => {
      const { cwd, shell } = context.shell;
      return [['Command', runInTerminal, { kind: 'run', commandLine: text, shell: shell.dialect.kind, cwd }]];
    },
    url: () => {
      const { href } = webUrl(text);
      envFiles.search();
      return urlStep.options.map((step) => [
        step === 'request' ? 'Request' : 'Response',
        fetchWebpage,
        { kind: 'fetch', step, subject: href },
      ]);
    },
    path: () => {
      const path = absolutePath(text, root);
      return [
        ['Read', readFile, { kind: 'read', path }],
        ['Edit', replaceStringInFile, { kind: 'write', path }],
      ];
    },
  };
  const { selection } = outfitter(services)({ root, files, options: { agent: 'agent', model: '', tools: null } });
  const { signal } = new AbortController();
  return Promise.all(
    steps[subject]().map(async ([step, tool, effect]) => ({
      step,
      verdict: (await gate(namesOf(tool), [effect], signal)).verdict,
      refusal: selection.tools.has(tool.name) ? undefined : selection.whyNot(tool.name),
    })),
  ).finally(() => void context.shell.close());
}
