import type { toolRequests } from '../../preload/contract/tool-requests.ts';
import { customAgentId, type CustomizationsView } from '../../preload/contract/tools.ts';
import { inputsOf } from '../settings/customizations/prompt-text.ts';
import { matchModel } from '../settings/model-choice.ts';
import { catalogOf } from '../tools/catalog.ts';
import { listTools } from '../tools/listing.ts';
import { fileFinder } from '../workspace/file-names.ts';
import { isSecretFile } from '../workspace/secret-files.ts';
import type { Backend } from './backend.ts';
import type { HandlersOf } from './handlers.ts';
import { outfitter } from './outfit.ts';

type ToolHandlers = HandlersOf<Exclude<keyof typeof toolRequests, 'tools.watch'>>;

export async function viewOfCustomizations(backend: Backend, root: string | null): Promise<CustomizationsView> {
  const { agents, prompts, skills, problems } = await backend.customizations.read(root);
  const settings = backend.settingsFiles.read(root);
  const skillPrompts = skills.filter(
    (skill) => skill.userInvocable && !prompts.some(({ name }) => name === skill.name),
  );
  return {
    revision: performance.now(),
    agents: agents
      .filter((agent) => agent.userInvocable)
      .map(({ name, description, hint, models, inWorkspace }) => ({
        id: customAgentId(name),
        name,
        description,
        hint,
        inWorkspace,
        model: matchModel({ models, inWorkspace }, settings),
      })),
    prompts: [...prompts, ...skillPrompts].map(({ name, description, hint, body }) => ({
      name,
      description,
      hint,
      inputs: inputsOf(body),
    })),
    problems,
  };
}

/** What the picker and the composer ask about the workspace on screen. */
export function toolHandlers(backend: Backend, view: { workspace: string | null }): ToolHandlers {
  const { customizations, toolSource, store, chats } = backend;
  const outfitFor = outfitter(backend);
  const findFiles = fileFinder();
  return {
    'tools.catalog': async (options) => {
      const root = view.workspace;
      const files = await customizations.read(root);
      const { catalog, wishes } = outfitFor({ root, files, options: { ...options, tools: null } });
      return {
        ...listTools(catalog, wishes),
        absences: toolSource.absences(root),
        limits: wishes.limits,
        problems: [...files.problems, ...catalog.names.problems(files)],
      };
    },
    'tools.describe': async (name) => {
      const root = view.workspace;
      const { tools } = catalogOf(toolSource.tools(root), (await customizations.read(root)).toolSets);
      const tool = tools.find((candidate) => candidate.name === name);
      if (!tool) throw new Error('That tool no longer exists.');
      return { description: tool.description, parameters: tool.parameters() };
    },
    'tools.saveDefault': (choice) => store.set('defaultTools', choice),
    'tools.run': async ({ chatId, name, input }) => chats.get(chatId).runByHand(name, input),
    'workspace.findFiles': async (typed) => (view.workspace ? findFiles(view.workspace, typed, isSecretFile) : []),
  };
}
