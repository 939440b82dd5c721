import { checkAnswered, checkTools, demand, event, isObject, pageSize, Rejection, sign } from './format.ts';
import { checkImage, textOf, tokens, type Conversation, type Format, type Schema } from './format.ts';

interface Part {
  text?: string;
  thought?: boolean;
  thoughtSignature?: string;
  functionCall?: { name: string; args?: unknown };
  functionResponse?: { name: string; response: { content?: string; error?: string }; parts?: Part[] };
  inlineData?: { mimeType: string; data: string };
}

interface Content {
  role: 'user' | 'model';
  parts: Part[];
}

interface Body {
  systemInstruction?: { parts: Part[] };
  contents: Content[];
  tools?: { functionDeclarations: { name: string; parametersJsonSchema: Schema }[] }[];
  generationConfig?: { thinkingConfig?: { includeThoughts?: boolean } };
}

const statuses: Record<number, string> = {
  400: 'INVALID_ARGUMENT',
  404: 'NOT_FOUND',
  429: 'RESOURCE_EXHAUSTED',
  503: 'UNAVAILABLE',
};

function declarations({ tools = [] }: Body): { name: string; schema: Schema }[] {
  return tools
    .flatMap((tool) => tool.functionDeclarations)
    .map(({ name, parametersJsonSchema }) => ({ name, schema: parametersJsonSchema }));
}

function checkName(name: string): void {
  demand(/^[a-z_][\w.:-]{0,63}$/i.test(name), `Invalid tool name '${name}': it must start with a letter or underscore`);
}

function checkEnum(schema: Schema): void {
  demand(!('const' in schema), 'Unknown name "const"');
  for (const value of schema.enum ?? [])
    demand(typeof value === 'string' && value, 'enum: only allowed for STRING type');
}

function checkPart({ text, thoughtSignature, functionCall, functionResponse, inlineData }: Part, model: string): void {
  if (inlineData) return checkImage(`data:${inlineData.mimeType};base64,${inlineData.data}`, ['png', 'jpeg', 'webp']);
  for (const part of functionResponse?.parts ?? []) checkPart(part, model);
  demand(text || thoughtSignature || functionCall || functionResponse, 'A part must not have an empty text parameter');
  const accepted = [undefined, sign(model, 'thought'), 'skip_thought_signature_validator'];
  demand(accepted.includes(thoughtSignature), 'Corrupted thought signature');
  if (!functionCall) return;
  checkName(functionCall.name);
  demand(isObject(functionCall.args ?? {}), 'function_call.args: Input should be an object');
}

/** From Gemini 3 on, the first call of each step since the user last wrote must be signed. */
function checkSigned(contents: Content[]): void {
  const turn = contents.findLastIndex(({ role, parts }) => role === 'user' && parts.some((part) => part.text));
  for (const { parts } of contents.slice(turn + 1)) {
    const first = parts.find((part) => part.functionCall);
    demand(!first || first.thoughtSignature, 'Function call is missing a thought_signature in functionCall parts');
  }
}

export const gemini: Format<Body> = {
  key: (headers) => headers['x-goog-api-key'],
  wrongKey: () => new Rejection('API key not valid. Please pass a valid API key.'),
  error: (code, message) => ({ error: { code, message, status: statuses[code] ?? 'INTERNAL' } }),

  list(models, query) {
    const start = Number(query.get('pageToken'));
    const end = start + pageSize;
    return {
      models: models.slice(start, end).map((id) => ({
        name: `models/${id}`,
        supportedGenerationMethods: [id.includes('embed') ? 'embedContent' : 'generateContent'],
      })),
      nextPageToken: end < models.length ? String(end) : undefined,
    };
  },

  read: (body) => ({
    system: textOf(body.systemInstruction?.parts),
    tools: declarations(body).map(({ name }) => name),
    messages: body.contents.flatMap(({ role, parts }): Conversation['messages'] =>
      role === 'model'
        ? [{ role: 'assistant', text: textOf(parts.filter((part) => !part.thought)) }]
        : parts.map(({ text, functionResponse: result }) => ({
            role: result ? 'tool' : 'user',
            text: text ?? result?.response.content ?? result?.response.error ?? '',
          })),
    ),
  }),

  check(body, model) {
    const { contents } = body;
    checkTools(declarations(body), { name: checkName, schema: checkEnum });
    for (const part of body.systemInstruction?.parts ?? []) checkPart(part, model);
    let calls: string[] = [];
    for (const [index, { parts }] of contents.entries()) {
      demand(parts.length > 0, 'contents.parts must not be empty');
      for (const part of parts) checkPart(part, model);
      const results = parts.flatMap((part) => part.functionResponse?.name ?? []);
      checkAnswered(calls, results);
      calls = parts.flatMap((part) => part.functionCall?.name ?? []);
      demand(
        calls.length === 0 || contents[index - 1]?.role === 'user',
        'A function call turn must come immediately after a user turn or after a function response turn',
      );
    }
    demand(contents.at(-1)?.role === 'user', 'The conversation must end with a user turn');
    if (/^gemini-[3-9]/.test(model)) checkSigned(contents);
  },

  writer(body, model) {
    const usageMetadata = {
      promptTokenCount: tokens.fresh + tokens.cached,
      cachedContentTokenCount: tokens.cached,
      candidatesTokenCount: tokens.output,
    };
    const chunk = (part: Part, finishReason?: string): string =>
      event({ candidates: [{ content: { role: 'model', parts: [part] }, finishReason }], usageMetadata });
    // A reply is signed once: on its first call, or else on an empty part at its end.
    let unused: string | undefined = sign(model, 'thought');
    const signed = (part: Part): Part => {
      const thoughtSignature = unused;
      unused = undefined;
      return { ...part, thoughtSignature };
    };
    return {
      start: () => '',
      reasoning: (text) =>
        body.generationConfig?.thinkingConfig?.includeThoughts ? chunk({ text, thought: true }) : '',
      text: (text) => chunk({ text }),
      // This format has no way to carry broken JSON, so a script that asks for it fails.
      call: (name, input) => chunk(signed({ functionCall: { name, args: JSON.parse(input) } })),
      finish: (cut) => chunk(signed({ text: '' }), cut ? 'MAX_TOKENS' : 'STOP'),
      overloaded: () => event(gemini.error(503, 'Overloaded')),
    };
  },
};
