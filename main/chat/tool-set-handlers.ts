import { basename, join } from 'node:path';
import { messageOf } from '../../preload/contract/errors.ts';
import type { ToolSetDraft, toolSetRequests } from '../../preload/contract/tool-sets.ts';
import { atomicWriter } from '../settings/atomic-write.ts';
import { findFiles } from '../settings/customizations/find.ts';
import { MAX_FILE_BYTES, TOO_LARGE } from '../settings/customizations/limits.ts';
import { readText } from '../settings/customizations/load.ts';
import { type Place, TOOL_SET_SUFFIX } from '../settings/customizations/places.ts';
import { parseToolSets } from '../settings/customizations/tool-set-file.ts';
import { formsOf, withForms } from '../settings/customizations/tool-set-form.ts';
import { fileVersion } from '../settings/file-version.ts';
import { NOT_UTF8 } from '../settings/jsonc-file.ts';
import { catalogOf } from '../tools/catalog.ts';
import { Names } from '../tools/names.ts';
import { realPath } from '../workspace/paths.ts';
import type { Backend } from './backend.ts';
import type { HandlersOf } from './handlers.ts';

type ToolSetHandlers = HandlersOf<keyof typeof toolSetRequests>;

const MISSING = 'missing';

/** The draft with the form's changes in its text. */
function settled({ path, version, text: written, sets }: ToolSetDraft): ToolSetDraft {
  const text = sets ? withForms(path, written, sets) : written;
  if (Buffer.byteLength(text) > MAX_FILE_BYTES) throw new Error(`The file cannot be saved: ${TOO_LARGE}.`);
  return { path, version, text, sets: formsOf(text) };
}

/** Edits the tool set files of the user and of the workspace on screen, and no other file. */
export function toolSetHandlers(
  { customizations, toolSource }: Pick<Backend, 'customizations' | 'toolSource'>,
  view: { workspace: string | null },
): ToolSetHandlers {
  const places = (): Place[] => customizations.toolSetPlaces(view.workspace);
  const permit = (path: string): boolean => customizations.permit(view.workspace)(path);
  const locate = (path: string): { path: string; inWorkspace: boolean } => {
    const name = basename(path);
    const place = places().find((it) => path === join(it.path, name) && it.names.test(name));
    if (!place) throw new Error(`${path} is no tool set file of yours or of this workspace.`);
    if (place.inWorkspace && !permit(realPath(path)))
      throw new Error(`${path} leads outside the workspace or to a file with secrets.`);
    return { path, inWorkspace: place.inWorkspace };
  };
  const read = async (path: string): Promise<string> => {
    const { text, intact } = await readText(locate(path), permit).catch((error: unknown) => {
      throw new Error(`${path} cannot be edited: ${messageOf(error)}.`);
    });
    if (!intact) throw new Error(`${path} cannot be edited. ${NOT_UTF8}.`);
    return text;
  };

  return {
    'toolSets.files': async () => {
      const { toolSets } = await customizations.read(view.workspace);
      const found = await Promise.all(places().map((place) => findFiles(place, permit, () => {})));
      return found
        .flatMap(({ sources }) => sources)
        .map(({ path, inWorkspace }) => ({
          path,
          name: basename(path),
          inWorkspace,
          sets: toolSets.filter((set) => set.path === path).map(({ name }) => name),
        }));
    },
    'toolSets.new': async ({ name: written, inWorkspace }) => {
      const name = written.trim().replace(/(\.toolsets)?(\.jsonc?)?$/i, '');
      if (!/^[\p{L}\p{N}][\p{L}\p{M}\p{N} ._-]{0,59}$/u.test(name))
        throw new Error('Name the file with up to 60 letters, digits, spaces, dots and hyphens.');
      const place = places().find((it) => it.inWorkspace === inWorkspace);
      if (!place) throw new Error('No folder is open.');
      const { path } = locate(join(place.path, name + TOOL_SET_SUFFIX));
      if (fileVersion(path) !== MISSING) throw new Error(`${basename(path)} exists already. Choose another name.`);
      const first = { name: name.replaceAll(' ', '-'), description: '', icon: '', tools: [] };
      return { path, version: MISSING, text: '', sets: [first] };
    },
    'toolSets.open': async (path) => {
      const version = fileVersion(locate(path).path);
      // A text box has only \n.
      return settled({ path, version, text: version === MISSING ? '' : (await read(path)).replace(/\r\n?/g, '\n') });
    },
    'toolSets.check': async (given) => {
      const [file, draft, root] = [locate(given.path), settled(given), view.workspace];
      const { toolSets, problems } = parseToolSets(draft.text, file);
      const own = new Set(toolSets.map(({ name }) => name));
      const { toolSets: saved } = await customizations.read(root);
      const others = saved.filter(({ path, name }) => path !== file.path && !own.has(name));
      const names = new Names(catalogOf(toolSource.tools(root), saved).tools, [...toolSets, ...others]);
      // A cycle through several files is reported where it closes, which may be in another.
      const ofNames = names.problems({ toolSets, prompts: [], agents: [] });
      return { draft, problems: [...problems, ...ofNames].toSorted((a, b) => a.line - b.line) };
    },
    'toolSets.save': async (given) => {
      const [{ path }, draft, write] = [locate(given.path), settled(given), await atomicWriter()];
      const changed = (): boolean => fileVersion(path) !== draft.version;
      if (changed()) return null;
      const crlf = draft.version !== MISSING && (await read(path)).includes('\r\n');
      if (changed()) return null;
      write(path, crlf ? draft.text.replaceAll('\n', '\r\n') : draft.text);
      return { ...draft, version: fileVersion(path) };
    },
  };
}
