import type { ProviderConfig } from '../../../preload/contract/models.ts';
import { type Client, createClient } from '../client.ts';
import { LOCAL_CONTEXT } from '../request.ts';
import type { Engine } from './engine.ts';
import type { Library } from './library.ts';
import type { Load } from './protocol.ts';

export interface BuiltIn {
  engine: Engine;
  library: Library;
}

function loadOf({ library }: BuiltIn, model: string, { contextSize, threads }: ProviderConfig): Load {
  return { file: library.fileOf(model), contextSize, threads };
}

/** Until the model has been loaded, this is only the size that will be asked for. */
export function builtInContextSize(builtIn: BuiltIn, model: string, config: ProviderConfig): number {
  return builtIn.engine.traitsOf(loadOf(builtIn, model, config))?.contextSize ?? config.contextSize ?? LOCAL_CONTEXT;
}

export function builtInClient(builtIn: BuiltIn, model: string, config: ProviderConfig): Client {
  const { engine } = builtIn;
  const load = (): Load => loadOf(builtIn, model, config);
  return createClient(
    { schemas: { grammar: true }, textResults: true, textOnly: true },
    {
      sdk: {
        doStream: async ({ prompt, tools, toolChoice, maxOutputTokens, abortSignal }) => ({
          stream: engine.stream(load(), { prompt, tools, toolChoice, maxOutputTokens }, abortSignal),
        }),
      },
    },
    () => engine.traitsOf(load())?.callsTools,
  );
}
