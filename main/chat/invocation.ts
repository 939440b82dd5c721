import { type Brief, customAgentId, type UsedFile } from '../../preload/contract/tools.ts';
import { inputsOf } from '../settings/customizations/prompt-text.ts';
import type { Agent, Customizations, Prompt } from '../settings/customizations/types.ts';
import { matchModel } from '../settings/model-choice.ts';
import type { Scene } from './scene.ts';

/** VS Code's agents, and the one that stands for each. */
const BUILT_IN_AGENTS = new Map([
  ['ask', 'ask'],
  ['plan', 'ask'],
  ['agent', 'agent'],
  ['edit', 'agent'],
]);

export interface Invocation {
  prompt: Pick<Prompt, 'name' | 'path' | 'body' | 'inWorkspace'> & Partial<Prompt>;
  kind: UsedFile['kind'];
  rest: string;
}

/** The prompt file or skill that a message starts with, as `/name`. */
export function invocationOf(text: string, { prompts, skills }: Customizations): Invocation | undefined {
  const line = text.trimStart();
  const invoked = [
    ...prompts.map((prompt) => ({ prompt, kind: 'prompt' as const })),
    ...skills.filter((skill) => skill.userInvocable).map((prompt) => ({ prompt, kind: 'skill' as const })),
  ]
    .filter(({ prompt: { name } }) => line.startsWith(`/${name}`) && !line.charAt(name.length + 1).trim())
    .toSorted((a, b) => b.prompt.name.length - a.prompt.name.length)[0];
  return invoked && { ...invoked, rest: line.slice(invoked.prompt.name.length + 1) };
}

/** Takes each `name=value` that the prompt has an input for out of the text. */
export function splitInputs({ prompt, rest }: Invocation): { inputs: Record<string, string>; extra: string } {
  const wanted = inputsOf(prompt.body).map(({ name }) => name);
  const inputs: [string, string][] = [];
  const extra = rest.replace(
    /(?<!\S)([^\s=]+)=(?:"((?:[^"\\]|\\.)*)"|(\S*))/g,
    (written, name: string, quoted: string | undefined, bare: string) => {
      if (!wanted.includes(name)) return written;
      const value = quoted?.replace(/\\(["\\n])/g, (_escape, letter: string) => (letter === 'n' ? '\n' : letter));
      if (value ?? bare) inputs.push([name, value ?? bare]);
      return '';
    },
  );
  return { inputs: Object.fromEntries(inputs), extra: extra.trim() };
}

/** A workspace cannot put an agent of its own in the place of the built-in one that the user's prompt names. */
function agentNamedBy({ prompt }: Invocation, scene: Scene): { id?: string; file?: Agent } {
  const builtIn = BUILT_IN_AGENTS.get(prompt.agent?.toLowerCase() ?? '');
  const file = scene.files().agents.find(({ name }) => name === prompt.agent);
  if (!file || (builtIn && file.inWorkspace && !prompt.inWorkspace)) return { id: builtIn };
  return { id: customAgentId(file.name), file };
}

/** The agent that runs a prompt, unless that is the chat's. A list of tools leaves Ask. */
export function agentOf(invocation: Invocation, scene: Scene): string | undefined {
  const { id } = agentNamedBy(invocation, scene);
  const asks = (): boolean => (id ? id === 'ask' : scene.outfit({}).wishes.restriction !== undefined);
  return invocation.prompt.tools && asks() ? 'agent' : id;
}

/** The agent, model and tools that a prompt file sets. Its own come before those of the agent that it names. */
export function settingsOf(invocation: Invocation, scene: Scene, notices: string[]): Brief {
  const { prompt } = invocation;
  const { catalog, model: inUse } = scene.outfit({});
  const { id, file: named } = agentNamedBy(invocation, scene);
  const agent = agentOf(invocation, scene);
  if (prompt.agent && !id) notices.push(`/${prompt.name} names the agent ${prompt.agent}, which does not exist.`);

  const settings = scene.equipment.context.settings();
  const ofAgent = { models: named?.models, inWorkspace: prompt.inWorkspace || named?.inWorkspace === true };
  const matched = matchModel(prompt, settings, inUse) ?? matchModel(ofAgent, settings, inUse);
  const models = [...(prompt.models ?? []), ...(named?.models ?? [])];
  if (models.length > 0 && !matched) {
    const why = matchModel({ models, inWorkspace: false }, settings)
      ? 'but a workspace’s file cannot change the provider'
      : 'which is not set up';
    notices.push(`/${prompt.name} asks for ${models.join(' or ')}, ${why}. The chat’s model is used.`);
  }
  // The chat's model may be that of the agent that the prompt leaves.
  const model = matched ?? (agent && scene.outfit({ agent }).model !== inUse ? inUse : undefined);

  const tools = (prompt.tools ?? named?.tools)?.map(({ name }) => name);
  const unknown = catalog.names.unknown(tools ?? []);
  if (unknown.length > 0) notices.push(`/${prompt.name} lists tools that are not available: ${unknown.join(', ')}.`);
  return { agent, model, tools };
}
