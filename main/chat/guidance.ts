import { hash } from 'node:crypto';
import { dirname } from 'node:path';
import type { UsedFile } from '../../preload/contract/tools.ts';
import type { Customizations, Instructions } from '../settings/customizations/types.ts';
import { displayPath, isBroadFolder, realPath } from '../workspace/paths.ts';
import { withToolNames } from './briefing.ts';
import type { Scene } from './scene.ts';

/** In characters, for the instruction files of one step and for the list of skills. */
const MAX_LENGTH = 200_000;
const MAX_DESCRIPTION = 1024;
const INDEX = '';

const knownGuides = new WeakMap<Customizations, string[]>();

/** The real paths of what the list names outside the workspace. A skill's folder counts, unless it is a broad one. */
export function guidesOf(files: Customizations): string[] {
  let guides = knownGuides.get(files);
  if (!guides) {
    const own = ({ inWorkspace }: { inWorkspace: boolean }): boolean => !inWorkspace;
    guides = [
      ...files.instructions.filter(own).map(({ path }) => realPath(path)),
      ...files.skills.filter(own).map(({ path }) => realPath(dirname(path))),
    ].filter((path) => !isBroadFolder(path));
    knownGuides.set(files, guides);
  }
  return guides;
}

/** What the model may load when it needs it. */
function indexOf({ skills, instructions }: Customizations, root: string | null): string {
  const line = ({ path, description }: { path: string; description: string }, more = ''): string =>
    `- ${displayPath(path, root)}: ${description.slice(0, MAX_DESCRIPTION).replace(/\s+/g, ' ')}${more}`;
  const lines = [
    ...skills.filter((skill) => skill.modelInvocable).map((skill) => line(skill)),
    ...instructions
      .filter(({ always, description, applyTo }) => !always && (description || applyTo.length > 0))
      .map((file) => line(file, file.applyTo.length > 0 ? ` (for ${file.applyTo.join(', ')})` : '')),
  ];
  if (lines.length === 0) return '';
  const list = lines.join('\n').slice(0, MAX_LENGTH);
  return `<skills>\nWhen the task fits one of these files, read it first and follow it.\n${list}\n</skills>`;
}

/** Logs a remark of Belay's to the model. */
export function remark(scene: Scene, text: string): void {
  scene.append({ type: 'guidance', used: [], given: {} }, { text });
}

/**
 * Logs the instructions that the model has not been given yet, or not as they are now. They travel as messages, so that
 * a file that comes to apply, or changes, leaves the cached start of the request as it is.
 */
export async function guide(scene: Scene): Promise<void> {
  const { services, equipment, append } = scene;
  const { root } = equipment.context;
  const history = scene.history();
  const files = scene.files();
  const touched = history.files.takeTouched();
  if (touched.length === 0 && history.guidedBy === files) return;
  history.guidedBy = files;

  const applying: Instructions[] = files.instructions.filter(({ always }) => always);
  // What a dependency says to its own developers is no instruction of the user's.
  for (const path of touched.filter((each) => !/[\\/](node_modules|site-packages)[\\/]/.test(each)))
    if (root) applying.push(...(await services.customizations.instructionsFor(root, path, files)));

  const given: Record<string, string> = {};
  const used: UsedFile[] = [];
  const pieces: string[] = [];
  const isNew = (key: string, text: string): boolean => {
    const digest = hash('sha256', text, 'base64url').slice(0, 22);
    if (!text.trim() || history.given.get(key) === digest || Object.hasOwn(given, key)) return false;
    given[key] = digest;
    return true;
  };
  let room = MAX_LENGTH;
  for (const { path: whole, body } of applying) {
    const path = displayPath(whole, root);
    if (!isNew(path, body)) continue;
    if (body.length > room) {
      scene.notify(
        `${path} was left out, since instruction files may hold ${MAX_LENGTH.toLocaleString('en')} characters together.`,
      );
      continue;
    }
    room -= body.length;
    used.push({ kind: 'instructions', path });
    const text = withToolNames(body.trim(), scene.outfit().catalog.names);
    const replaces = history.given.has(path) ? ' replaces="its earlier text"' : '';
    pieces.push(`<instructions file=${JSON.stringify(path)}${replaces}>\n${text}\n</instructions>`);
  }
  if (pieces.length > 0)
    pieces.unshift('Follow these instructions of the user. A file in a folder is for what lies in it.');
  const index = indexOf(files, root);
  if (isNew(INDEX, index)) pieces.push(index);

  const { agent } = scene.outfit();
  const agentFile = agent && displayPath(agent.path, root);
  // Its text is in the system prompt.
  if (agentFile && isNew(agentFile, agent.body)) used.push({ kind: 'agent', path: agentFile });
  if (Object.keys(given).length > 0) append({ type: 'guidance', used, given }, { text: pieces.join('\n\n') });
}
