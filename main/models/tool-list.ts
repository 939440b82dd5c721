import type { LanguageModelV4FunctionTool, LanguageModelV4ToolChoice } from '@ai-sdk/provider';
import type { ModelRequest, ToolDefinition } from './request.ts';
import type { WireSchemas } from './schemas.ts';
import type { Symptoms } from './symptoms.ts';

/** Sorted, because a prompt cache matches only an exact prefix. A tool that cannot be sent costs only itself. */
export function toTools(
  { tools, onNotice }: Pick<ModelRequest, 'tools' | 'onNotice'>,
  schemas: WireSchemas,
): LanguageModelV4FunctionTool[] {
  return tools
    .toSorted((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap(({ name, description, inputSchema: original }) => {
      const inputSchema = schemas.of(original);
      if (typeof inputSchema !== 'string')
        return { type: 'function', name, description: description.toWellFormed(), inputSchema };
      onNotice?.(`The model was not offered ${name}, because ${inputSchema}.`);
      return [];
    });
}

export function choiceOf(
  { mustCall }: Pick<ModelRequest, 'mustCall'>,
  sent: readonly LanguageModelV4FunctionTool[],
): LanguageModelV4ToolChoice | undefined {
  if (!mustCall || sent.length === 0) return undefined;
  const named = sent.find(({ name }) => name === mustCall.name);
  return named ? { type: 'tool', toolName: named.name } : { type: 'required' };
}

/** How OpenAI, Anthropic and Gemini point at a tool that they reject: by its name, or by its place in the list. */
const BLAME = /schema for function '([\w-]+)'|(?:function_declarations\[|tools[.[])(\d+)\]?\.(?!function_decl)/;

/** The tool from outside, if any, for whose definition a request was rejected. */
export function blamedTool(
  { status, reason }: Symptoms,
  sent: readonly LanguageModelV4FunctionTool[],
  tools: readonly ToolDefinition[],
): ToolDefinition | undefined {
  const [, name, index] = (status === 400 && BLAME.exec(reason)) || [];
  const blamed = sent.find((tool, at) => tool.name === name || String(at) === index);
  return tools.find((tool) => tool.external && tool.name === blamed?.name);
}
