import type { ChatOptions } from '../../preload/contract/chat.ts';
import { type Brief, customAgentName } from '../../preload/contract/tools.ts';
import type { Agent, Customizations } from '../settings/customizations/types.ts';
import { defaultModel, matchModel } from '../settings/model-choice.ts';
import type { Settings } from '../settings/resolve.ts';
import { type Catalog, catalogOf } from '../tools/catalog.ts';
import { type Selection, selectTools, type Wishes } from '../tools/selection.ts';
import type { ChatServices } from './services.ts';

/** The share of a model's context that definitions of tools may take. */
const TOOL_SHARE = 0.25;
/** In tokens, where a model's size is not known. */
export const ASSUMED_CONTEXT = 128_000;

export const NO_FILES: Customizations = {
  toolSets: [],
  prompts: [],
  agents: [],
  instructions: [],
  skills: [],
  problems: [],
};

/** The agent, model and tools of a request. */
export interface Outfit {
  model: string;
  agent: Agent | undefined;
  /** The name of a custom agent whose file is gone. */
  lostAgent: string | undefined;
  catalog: Catalog;
  options: Occasion['options'];
  wishes: Wishes;
  selection: Selection;
}

export interface Occasion {
  root: string | null;
  options: Pick<ChatOptions, 'agent' | 'model' | 'tools'>;
  files: Customizations;
  brief?: Brief;
}

function restrictionOf(agent: string, settings: Settings): string | undefined {
  const { value: enabled, source } = settings['chat.agent.enabled'];
  if (!enabled) return `chat.agent.enabled is off in the ${source} settings`;
  return agent === 'ask' ? 'the Ask agent only reads' : undefined;
}

/** Works out outfits. Each step of a turn asks, so the last one is kept while nothing has changed. */
export function outfitter({
  models,
  settingsFiles,
  store,
  toolSource,
}: Pick<ChatServices, 'models' | 'settingsFiles' | 'store' | 'toolSource'>): (occasion: Occasion) => Outfit {
  let last: { inputs: unknown[]; outfit: Outfit; size: number | undefined } | undefined;
  return ({ root, options, files, brief }) => {
    const settings = settingsFiles.read(root);
    const catalog = catalogOf(toolSource.tools(root), files.toolSets);
    const saved = store.get('defaultTools');
    const inputs = [settings, catalog, saved, files, brief, options.agent, options.model, options.tools];
    if (
      last?.inputs.every((input, index) => input === inputs[index]) &&
      last.size === models.contextSize(last.outfit.model)
    )
      return last.outfit;

    const asked = (key: 'agent' | 'model'): string | undefined =>
      (brief?.sentWith ?? options)[key] === options[key] ? brief?.[key] : undefined;
    const id = asked('agent') ?? options.agent;
    const name = customAgentName(id);
    const agent = files.agents.find((candidate) => candidate.name === name);
    const lostAgent = agent ? undefined : name;
    const model = asked('model') ?? (options.model || matchModel(agent, settings) || defaultModel(settings));
    const size = models.contextSize(model);
    const wishes: Wishes = {
      restriction: restrictionOf(id, settings),
      references: brief?.references,
      // An agent that was meant to have few tools must not get them all by losing its file.
      listed: brief?.tools ?? (lostAgent === undefined ? undefined : []),
      choice: options.tools,
      earlierChoice: brief?.sentWith?.tools,
      agent,
      saved,
      limits: {
        tools: settings['github.copilot.chat.virtualTools.threshold'].value,
        tokens: (size ?? ASSUMED_CONTEXT) * TOOL_SHARE,
      },
    };
    const outfit = { model, agent, lostAgent, catalog, options, wishes, selection: selectTools(catalog, wishes) };
    last = { inputs, outfit, size };
    return outfit;
  };
}
