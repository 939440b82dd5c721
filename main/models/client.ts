import type { LanguageModelV4StreamPart } from '@ai-sdk/provider';
import type { Image } from '../../preload/contract/content.ts';
import { digestOf, mayBlameImages } from './images.ts';
import { toPrompt } from './prompt.ts';
import type { LoadedModel, Provider } from './providers.ts';
import { readReply } from './reply.ts';
import type { ModelRequest, Reply } from './request.ts';
import { WireSchemas } from './schemas.ts';
import { symptomsOf } from './symptoms.ts';
import { foldThinkTags } from './think-tags.ts';
import { blamedTool, choiceOf, toTools } from './tool-list.ts';

/** OpenAI rejects a lower limit. */
const MIN_OUTPUT = 16;

/** Makes one attempt at a request. */
export type Client = (request: ModelRequest) => Promise<Reply>;

/** How Ollama, OpenRouter, vLLM and llama.cpp refuse tools altogether. */
const NO_TOOLS = /does not support tools|support tool use|enable-auto-tool-choice|requires --jinja/i;

/** A client for one model. `callsTools` is what its server, or its file, says. */
export function createClient(
  provider: Omit<Provider, 'load' | 'listing' | 'keyVariables'>,
  { sdk, options }: LoadedModel,
  callsTools: () => boolean | undefined,
): Client {
  const schemas = new WireSchemas(provider.schemas);
  const refusedImages = new Set<string>();
  let wantsThoughts = true;
  let takesChoice = true;
  /** Why it takes no tools. */
  let toolRefusal: string | undefined;

  /** Sends the request, and sends it again without any part that the model turns out to refuse. */
  async function open(request: ModelRequest, withImages: boolean): Promise<ReadableStream<LanguageModelV4StreamPart>> {
    request.signal.throwIfAborted();
    const thoughts = wantsThoughts ? provider.thoughts : undefined;
    const tools = toolRefusal ? [] : toTools(request, schemas);
    const toolChoice = takesChoice ? choiceOf(request, tools) : undefined;
    const images: Image[] = [];
    const takes = (image: Image): boolean =>
      withImages &&
      !provider.textOnly &&
      image.mediaType !== provider.unknownImageType &&
      !refusedImages.has(digestOf(image)) &&
      images.push(image) > 0;
    try {
      const { stream } = await sdk.doStream({
        ...options,
        ...(thoughts && { providerOptions: thoughts.options }),
        ...(request.maxTokens !== undefined && { maxOutputTokens: Math.max(request.maxTokens, MIN_OUTPUT) }),
        prompt: toPrompt(request, provider, takes),
        tools: tools.length > 0 ? tools : undefined,
        toolChoice,
        abortSignal: request.signal,
      });
      return stream;
    } catch (error) {
      const symptoms = symptomsOf(error);
      const tool = blamedTool(symptoms, tools, request.tools);
      if (tool) schemas.refuse(tool.inputSchema);
      else if (tools.length > 0 && NO_TOOLS.test(symptoms.reason)) toolRefusal = NO_TOOLS.exec(symptoms.reason)?.[0];
      else if (thoughts?.refusal.test(symptoms.detail)) wantsThoughts = false;
      else if (toolChoice && symptoms.status === 400) return openFreely(request, withImages);
      else if (images.length > 0 && mayBlameImages(symptoms)) return openWithout(images, request);
      else throw error;
      return open(request, withImages);
    }
  }

  /** Thinking models and some local servers reject a forced call. */
  async function openFreely(request: ModelRequest, withImages: boolean): ReturnType<typeof open> {
    const stream = await open({ ...request, mustCall: undefined }, withImages);
    takesChoice = false;
    return stream;
  }

  async function openWithout(images: Image[], request: ModelRequest): ReturnType<typeof open> {
    const stream = await open(request, false);
    // Only now is it known that the images were the cause.
    for (const image of images) refusedImages.add(digestOf(image));
    request.onNotice?.(`${request.model} did not accept this chat’s images, and was told that they are left out.`);
    return stream;
  }

  return async (request) => {
    const stream = await open(request, true);
    if (request.tools.length > 0 && toolRefusal) {
      const why = `its server says “${toolRefusal}”`;
      request.onNotice?.(`${request.model} cannot call tools (${why}), so it can talk but not work on your project.`);
    }
    if (provider.textOnly && request.messages.some((message) => message.role !== 'assistant' && message.images?.length))
      request.onNotice?.(`${request.model} takes no images, and was told that they are left out.`);
    const reply = await readReply(provider.thinkTags ? foldThinkTags(stream) : stream, request);
    if (request.tools.length > 0 && !toolRefusal && callsTools() === false)
      request.onNotice?.(
        `${request.model} was not made to call tools. For work on your project, choose another model.`,
      );
    return reply;
  };
}
