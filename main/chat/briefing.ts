import { existsSync } from 'node:fs';
import { referencesIn } from '../../preload/contract/references.ts';
import { counted } from '../../preload/contract/text.ts';
import { type Brief, CALL_TOOL } from '../../preload/contract/tools.ts';
import { fillPrompt } from '../settings/customizations/prompt-text.ts';
import type { Names } from '../tools/names.ts';
import { describeTools, SEARCH_TOOLS } from '../tools/virtual.ts';
import { absolutePath, displayPath, realPath, statOf } from '../workspace/paths.ts';
import { agentOf, type Invocation, invocationOf, settingsOf, splitInputs } from './invocation.ts';
import type { Outfit } from './outfit.ts';
import { addresseeOf } from './participant.ts';
import type { Scene } from './scene.ts';

const MAX_FILES = 20;
const MAX_NAMED_TOOLS = 12;

interface Briefing {
  brief?: Brief;
  /** What the model gets, where that is not the message itself. */
  expanded?: string;
  /** For the user. */
  notices: string[];
}

function mayNameTools(text: string): boolean {
  return text.trimStart().startsWith('/') || referencesIn(text).length > 0;
}

/** Whether a message must wait until the servers' tools are known. Ask has none of them, but a prompt can leave it. */
export function needsServers(text: string, scene: Scene): boolean {
  if (!mayNameTools(text)) return false;
  const invocation = invocationOf(text, scene.files());
  return !scene.outfit({ agent: invocation && agentOf(invocation, scene) }).wishes.restriction;
}

/** Puts the names that the model knows in the place of a file's `#tool:name`. */
export function withToolNames(body: string, names: Names): string {
  return body.replace(/#tool:([\w./*-]*[\w*])/g, (written, name: string) => {
    const tools = names.one(name);
    return tools.length > 0 && tools.length <= MAX_NAMED_TOOLS ? tools.map((tool) => tool.name).join(' or ') : written;
  });
}

function readingOf(path: string, root: string | null): NonNullable<Brief['calls']> {
  const [stats, shown] = [statOf(path), displayPath(path, root)];
  if (!stats) return [];
  const [name, input] = stats.isDirectory() ? ['list_dir', { path: shown }] : ['read_file', { filePath: shown }];
  return [{ name, input: JSON.stringify(input) }];
}

/** Whether it exists, lies in the workspace and holds no secrets. */
function isPlainFile(path: string, { equipment, services }: Scene): boolean {
  return existsSync(path) && services.customizations.permit(equipment.context.root)(realPath(path));
}

/** The user has not named these files, so a workspace's prompt gets none from outside it and none with secrets. */
function linkedFiles({ prompt }: Invocation, files: string[], scene: Scene, notices: string[]): string[] {
  const { root } = scene.equipment.context;
  return files.filter((path) => {
    if (!prompt.inWorkspace || isPlainFile(path, scene)) return true;
    if (!existsSync(path)) return false;
    const shown = displayPath(path, root);
    notices.push(`/${prompt.name} links to ${shown}, which is not read: it is outside the workspace or holds secrets.`);
    return false;
  });
}

/** Tells the model to use what the user referred to, and gives the definitions that its list lacks. */
function demandsOf(references: string[], { catalog, selection }: Outfit, notices: string[]): string[] {
  return references.flatMap((reference) => {
    const meant = catalog.names.one(reference);
    const tools = meant.filter(({ name }) => selection.tools.has(name));
    if (tools.length === 0) {
      notices.push(`#${reference} cannot be used, because ${selection.whyNot(meant[0]?.name ?? '')}.`);
      return [];
    }
    if (tools.length > MAX_NAMED_TOOLS) {
      const way = selection.tools.has(SEARCH_TOOLS) ? ` ${SEARCH_TOOLS} finds them.` : '';
      return `#${reference} stands for ${counted(tools.length, 'tool')}, such as ${tools[0]?.name}. Use them for this request.${way}`;
    }
    const hidden = tools.filter((tool) => !selection.sent.includes(tool));
    const names = tools.map(({ name }) => name).join(', ');
    return [
      `#${reference} stands for ${names}. Use ${tools.length > 1 ? 'them' : 'it'} for this request, with any parameters that follow it in the message.`,
      ...(hidden.length > 0 ? [`Call through ${CALL_TOOL}:\n${describeTools(hidden)}`] : []),
    ];
  });
}

/** What a message asks for with `@participant`, `/prompt` and `#name`. */
export function briefingOf(text: string, scene: Scene): Briefing {
  const addressee = addresseeOf(text, scene);
  if (!addressee && !mayNameTools(text)) return { notices: [] };
  const { root } = scene.equipment.context;
  const {
    catalog: { names },
    options,
  } = scene.outfit();
  const notices: string[] = [];
  const invocation = invocationOf(text, scene.files());
  const paths: string[] = [];
  const written = referencesIn(text);
  let brief: Brief = {};
  let words = text;
  if (invocation) {
    const { prompt, kind } = invocation;
    const { inputs, extra } = splitInputs(invocation);
    const filled = fillPrompt(prompt, { root, inputs });
    const path = displayPath(prompt.path, root);
    brief = { ...settingsOf(invocation, scene, notices), used: [{ kind, path }] };
    words = `Follow the ${kind} ${path}:\n\n${withToolNames(filled.text, names)}\n\n${extra}`.trimEnd();
    // A skill's other files are for the model to read when it needs them.
    if (kind === 'prompt') paths.push(...linkedFiles(invocation, filled.files, scene, notices));
    // A list is the whole truth on a prompt's tools.
    if (kind === 'prompt' && !brief.tools)
      written.push(...referencesIn(prompt.body).filter((each) => each.kind === 'tool'));
  }

  const references = new Set<string>();
  for (const { name, kind } of written) {
    // An address can be no path at all, and on Windows a look at a share signs in to its host.
    const path = /^(file:)?[/\\]{2}/.test(name) ? '' : absolutePath(name, root);
    if (kind !== 'file' && names.one(name).length > 0) references.add(name);
    else if (kind === 'tool') notices.push(`There is no tool, set or server called ${name}.`);
    else if (kind === 'file' && !existsSync(path)) notices.push(`There is no file ${name}.`);
    // A bare word is taken for a file only if it looks like a path. It may be a pasted comment.
    else if (kind === 'file' || (/[./]/.test(name) && isPlainFile(path, scene))) paths.push(path);
  }
  if (addressee) {
    const files = [...new Set(paths)].filter((path) => existsSync(path));
    return { brief: { participant: { ...addressee, files }, references: [...references] }, notices };
  }
  const calls = [...new Set(paths)].flatMap((path) => readingOf(path, root));
  if (calls.length > MAX_FILES) notices.push(`Only the first ${MAX_FILES} files that a message names are read for it.`);
  if (calls.length > 0) brief.calls = calls.slice(0, MAX_FILES);
  if (references.size > 0) brief.references = [...references];
  if (Object.keys(brief).length === 0) return { notices };
  brief.sentWith = { agent: options.agent, model: options.model, tools: options.tools };

  const demands = demandsOf([...references], scene.outfit(brief), notices);
  const expanded = demands.length > 0 ? `${words}\n\n<references>\n${demands.join('\n')}\n</references>` : words;
  return { brief, expanded, notices };
}
