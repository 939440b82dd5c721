import { totalmem } from 'node:os';
import { dialog } from 'electron';
import { BUILT_IN, type modelRequests } from '../../preload/contract/built-in.ts';
import type { ProviderConfig } from '../../preload/contract/models.ts';
import type { Backend } from '../chat/backend.ts';
import { catalog, proposalFor } from '../models/built-in/catalog.ts';
import { NOT_INSTALLED } from '../models/built-in/engine.ts';
import { checkGguf } from '../models/built-in/library.ts';
import type { Handlers } from './ipc.ts';
import type { View } from './view.ts';

/** What each request about the built-in model, and about what a model can do, does. */
export function modelHandlers(
  { models, builtIn: { engine, library }, settingsFiles }: Backend,
  view: View,
): Pick<Handlers, keyof typeof modelRequests> {
  const saved = (): ProviderConfig => {
    const config = view.settings['chat.providers'].get(BUILT_IN)?.value ?? { type: 'built-in', models: [] };
    if (config.type !== 'built-in')
      throw new Error(`Another provider is named ${BUILT_IN}. Rename it in the settings.`);
    return config;
  };
  const choose = async (id: string): Promise<string> => {
    await checkGguf(library.fileOf(id));
    const config = saved();
    const model = `${BUILT_IN}/${id}`;
    await settingsFiles.update([
      [['chat.providers', BUILT_IN], { ...config, models: [...new Set([...config.models, id])] }],
      [['chat.model'], model],
    ]);
    view.showSettings();
    return model;
  };

  return {
    'models.describe': ({ draft, model }) => models.describe(draft, model),
    'builtIn.view': () => {
      const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity) / 2 ** 30;
      return {
        problem: engine.isInstalled ? undefined : NOT_INSTALLED,
        memory: Math.round(memory),
        choices: catalog,
        proposal: proposalFor(memory),
        stored: library.stored(),
        download: library.download,
      };
    },
    'builtIn.lookUp': (name) => library.lookUp(name),
    'builtIn.download': async (name) => {
      const id = await library.fetch(name);
      return id && choose(id);
    },
    'builtIn.pause': () => library.pause(),
    'builtIn.chooseFile': async () => {
      const filters = [{ name: 'GGUF models', extensions: ['gguf'] }];
      const [file] = (await dialog.showOpenDialog(view.window, { properties: ['openFile'], filters })).filePaths;
      return file && choose(file);
    },
    'builtIn.use': choose,
    'builtIn.remove': async (id) => {
      const config = saved();
      await engine.release(library.fileOf(id));
      await library.remove(id);
      if (!config.models.includes(id)) return;
      const chosen = view.settings['chat.model'].value;
      await settingsFiles.update([
        [['chat.providers', BUILT_IN], { ...config, models: config.models.filter((other) => other !== id) }],
        [['chat.model'], chosen === `${BUILT_IN}/${id}` ? '' : chosen],
      ]);
      view.showSettings();
    },
  };
}
