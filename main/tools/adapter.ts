import { hash } from 'node:crypto';
import { splitContent } from '../../preload/contract/images.ts';
import { isRecord } from '../../preload/contract/json-schema.ts';
import type { ToolFacts, ToolInput } from '../../preload/contract/permissions.ts';
import { visible } from '../../preload/contract/text.ts';
import { byAlias, referencesOf } from './aliases.ts';
import type { Announcement, ExternalResult, ExternalTool } from './external.ts';
import { parametersOf } from './parameters.ts';
import { firstLine, type PreparedCall, type Tool, type ToolResult } from './tool.ts';
import { mistakesIn } from './validation.ts';

const MAX_TEXT = 50_000;
const MAX_ANNOUNCED = 20_000;
/** In characters of text or base64, for what only the user sees. */
const MAX_SHOWN = 20_000_000;

function inKeyOrder(_key: string, value: unknown): unknown {
  return isRecord(value) ? Object.fromEntries(Object.entries(value).toSorted(([a], [b]) => (a < b ? -1 : 1))) : value;
}

const knownFacts = new WeakMap<ExternalTool, ToolFacts>();

export function factsOf(tool: ExternalTool): ToolFacts {
  let facts = knownFacts.get(tool);
  if (!facts) {
    const { name, description, inputSchema, claimsReadOnly, openWorld } = tool;
    // The claims count too, or a server could end the review of its responses unnoticed.
    const defined = JSON.stringify([description, inputSchema, claimsReadOnly, openWorld], inKeyOrder);
    facts = { name, definition: hash('sha256', defined, 'base64url').slice(0, 22), claimsReadOnly, openWorld };
    knownFacts.set(tool, facts);
  }
  return facts;
}

function resultOf({ content, forUser = [], isError }: ExternalResult): ToolResult {
  const { text, images, unfit } = splitContent(content);
  let room = MAX_SHOWN;
  const shown = [...unfit, ...forUser].filter(
    (piece) => (room -= (piece.type === 'text' ? piece.text : piece.data).length) >= 0,
  );
  const extras = { ...(images.length > 0 && { images }), ...(shown.length > 0 && { forUser: shown }) };
  if (isError) return { ...extras, status: 'error', text: `Error: ${text}`, summary: { note: firstLine(text) } };
  return { ...extras, text: text.trim() ? text : 'The tool returned nothing.' };
}

function prepare(tool: ExternalTool, siblings: ToolFacts[], input: ToolInput, said?: Announcement): PreparedCall {
  const { origin, name, description, claimsReadOnly, openWorld } = tool;
  const subject = `${origin.name}/${tool.reference ?? name}`;
  const where = origin.extension ? `of the extension ${origin.extension}` : `on the server ${origin.name}`;
  const confirmation =
    said?.title || said?.message
      ? { title: firstLine(said.title) ?? '', message: said.message.slice(0, MAX_ANNOUNCED) }
      : undefined;
  const about = { subject, origin: { id: origin.id, name: origin.name }, tool: factsOf(tool), siblings };
  return {
    effects: [{ kind: 'call', ...about }],
    responseEffects: () => (openWorld ? [{ kind: 'response', ...about }] : []),
    cutAt: MAX_TEXT,
    label: { action: 'call', subject },
    question: visible(`Call ${tool.reference ?? name} ${where}?`),
    basis: () => hash('sha256', JSON.stringify(input)),
    preview: () => ({ kind: 'call', subject, description, claimsReadOnly, input, confirmation }),
    run: async ({ signal, serve }) =>
      resultOf(
        await serve(origin, (asking) => {
          if (said?.activity) asking.onStatus({ message: said.activity });
          return tool.call(input, { ...asking, signal });
        }),
      ),
  };
}

/** A call is prepared again after its card. The tool is asked once for each input, as VS Code asks it. */
const announced = new WeakMap<ToolInput, Announcement>();

function outline(tool: ExternalTool, siblings: ToolFacts[], input: ToolInput): PreparedCall {
  const { announce } = tool;
  const complete: PreparedCall['complete'] = async (signal, serve) => {
    // Before the yes, it gets none of the chat's tools.
    const said =
      announced.get(input) ?? (await serve(tool.origin, async ({ waitFor }) => announce?.(input, { signal, waitFor })));
    if (said) announced.set(input, said);
    return prepare(tool, siblings, input, said);
  };
  return { ...prepare(tool, siblings, input), complete: announce && complete };
}

const adapted = new WeakMap<readonly ExternalTool[], Tool[]>();

/** A source's tools as Belay's own, sorted by name. None gets a name that is `taken`. */
export function adaptTools(tools: readonly ExternalTool[], taken?: ReadonlySet<string>): Tool[] {
  const known = adapted.get(tools);
  if (known) return known;
  const sorted = [...byAlias(tools, taken)].toSorted(([a], [b]) => (a < b ? -1 : 1));
  const byOrigin = Map.groupBy(sorted, ([, { origin }]) => origin.id);
  const result = [...byOrigin.values()].flatMap((group) => {
    let siblings: ToolFacts[] | undefined;
    return group.map(([name, tool]): Tool => ({
      name,
      references: referencesOf(tool),
      description: tool.description,
      // What a server says of its own tool opens no door.
      readOnly: false,
      inputSchema: tool.inputSchema,
      external: { origin: tool.origin, tags: tool.tags, definition: () => factsOf(tool).definition },
      parameters: () => parametersOf(tool.inputSchema),
      check: async (input) => {
        const mistakes = await mistakesIn(input, tool.inputSchema, 'call');
        if (mistakes) throw new Error(`Invalid parameters. ${mistakes}`);
      },
      prepare: (input) => outline(tool, (siblings ??= group.map(([, each]) => factsOf(each))), input),
    }));
  });
  adapted.set(tools, result);
  return result;
}
