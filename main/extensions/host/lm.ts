import type * as vscode from 'vscode';
import { messageOf } from '../../../preload/contract/errors.ts';
import { asSchema } from '../../../preload/contract/json-schema.ts';
import type { Handlers } from '../link.ts';
import type { HostSide, ModelInfo } from '../protocol.ts';
import { EventEmitter, signalOf, textOf, tokenOf } from './basics.ts';
import { contentOf, messagesOf, resultOf } from './content.ts';
import { namespace } from './inert.ts';
import { LanguageModelError, LanguageModelTextPart, LanguageModelToolCallPart } from './parts.ts';
import { Registry } from './registry.ts';
import type { Runtime } from './runtime.ts';

const BYTES_PER_TOKEN = 4;
/** About what Belay passes on of a result. */
const RESULT_TOKENS = 12_000;
/** The rest of a context is for the reply, and for the error in counting. */
const INPUT_SHARE = 0.8;
const TOOL_REQUIRED = 2;

async function countTokens(text: string | vscode.LanguageModelChatMessage): Promise<number> {
  return Math.ceil(
    Buffer.byteLength(typeof text === 'string' ? text : JSON.stringify(text.content ?? text)) / BYTES_PER_TOKEN,
  );
}

/** A reply that any number of readers can go through while it grows. */
class Reply {
  readonly #parts: unknown[] = [];
  #next = Promise.withResolvers<void>();
  #end: { error?: Error } | undefined;

  push(part: unknown): void {
    this.#parts.push(part);
    this.#next.resolve();
    this.#next = Promise.withResolvers();
  }

  end(error?: Error): void {
    this.#end = { error };
    this.#next.resolve();
  }

  async *parts(): AsyncGenerator {
    for (let index = 0; ;) {
      if (index < this.#parts.length) yield this.#parts[index++];
      else if (!this.#end) await this.#next.promise;
      else if (this.#end.error) throw this.#end.error;
      else return;
    }
  }

  async *text(): AsyncGenerator<string> {
    for await (const part of this.parts()) if (part instanceof LanguageModelTextPart) yield part.value;
  }
}

function inputOf(json: string): object {
  try {
    return asSchema(JSON.parse(json));
  } catch {
    // The tool's schema then tells the model what is missing.
    return {};
  }
}

export interface Lm {
  api: Partial<typeof vscode.lm>;
  handlers: Pick<Handlers<HostSide>, 'prepare' | 'invoke' | 'modelText'>;
  modelOf: (info: ModelInfo, use?: number) => vscode.LanguageModelChat;
}

export function createLm({ app, start, use: current }: Runtime): Lm {
  const tools = new Registry<vscode.LanguageModelTool<never>>('tool');
  const replies = new Map<number, Reply>();
  let streams = 0;

  const modelOf: Lm['modelOf'] = ({ id: model, contextSize }, owner) => {
    const name = model.slice(model.indexOf('/') + 1);
    return {
      id: model,
      vendor: model.slice(0, model.indexOf('/')),
      name,
      family: name,
      version: name,
      maxInputTokens: Math.floor(contextSize * INPUT_SHARE),
      countTokens,
      sendRequest: async (messages, { justification, tools: offered = [], toolMode, modelOptions } = {}, token) => {
        const [use, signal, stream, reply] = [owner ?? current.getStore(), signalOf(token), ++streams, new Reply()];
        if (!(await app.ask('permitModel', { use, model, justification }, signal)))
          throw LanguageModelError.NoPermissions('The user has not let this extension use their models.');
        const request = {
          ...messagesOf(messages),
          tools: offered.map(({ name, description, inputSchema }) => ({
            name,
            description,
            inputSchema: { type: 'object', properties: {}, ...inputSchema },
          })),
          mustCall: toolMode === TOOL_REQUIRED && offered.length > 0 ? {} : undefined,
          maxTokens: Number(modelOptions?.max_tokens ?? modelOptions?.maxTokens) || undefined,
        };
        replies.set(stream, reply);
        void app
          .ask('requestModel', { ...request, use, model, stream }, signal)
          .then(
            (parts) => {
              for (const call of parts.filter((part) => part.type === 'call'))
                reply.push(new LanguageModelToolCallPart(call.id, call.name, inputOf(call.input)));
              reply.end();
            },
            (error: unknown) => reply.end(signal.aborted ? signal.reason : new LanguageModelError(messageOf(error))),
          )
          .finally(() => replies.delete(stream));
        return { stream: reply.parts(), text: reply.text() };
      },
    };
  };

  const api: Lm['api'] = {
    get tools() {
      return start.tools;
    },
    onDidChangeChatModels: new EventEmitter<void>().event,
    registerTool: (name, tool) => tools.add(name, tool),
    invokeTool: async (name, { input, toolInvocationToken }, token) => {
      const use = (toolInvocationToken as { use: number } | undefined)?.use ?? current.getStore();
      return resultOf(await app.ask('invokeTool', { use, name, input: asSchema(input) }, signalOf(token)));
    },
    selectChatModels: async (selector = {}) => {
      const models = start.models.map((info) => modelOf(info));
      // Nearly all ask for Copilot's models by name. The user's own stand in for those.
      const wanted = { ...selector, vendor: selector.vendor === 'copilot' ? undefined : selector.vendor };
      const fitting = models.filter((model) =>
        (['vendor', 'family', 'version', 'id'] as const).every((key) => !wanted[key] || wanted[key] === model[key]),
      );
      return fitting.length > 0 || wanted.vendor ? fitting : models.slice(0, 1);
    },
  };

  const handlers: Lm['handlers'] = {
    prepare: async ({ use, name, input }, signal) => {
      const tool = await tools.find(name);
      const prepared = await current.run(use, () =>
        tool.prepareInvocation?.({ input: input as never }, tokenOf(signal)),
      );
      const { invocationMessage, confirmationMessages } = prepared ?? {};
      return {
        activity: textOf(invocationMessage),
        title: textOf(confirmationMessages?.title),
        message: textOf(confirmationMessages?.message),
      };
    },
    invoke: async ({ use, name, input }, signal) => {
      const tool = await tools.find(name);
      const tokenizationOptions = { tokenBudget: RESULT_TOKENS, countTokens };
      const options = { input: input as never, toolInvocationToken: { use } as never, tokenizationOptions };
      const result: unknown = await current.run(use, () => tool.invoke(options, tokenOf(signal)));
      return contentOf([asSchema(result).content ?? result ?? []].flat());
    },
    modelText: ({ stream, text }) => replies.get(stream)?.push(new LanguageModelTextPart(text)),
  };
  return { api: namespace('lm', api), handlers, modelOf };
}
