import { z } from 'zod';
import { type Parameter, toolInput } from './permissions.ts';
import type { ToolCatalog, ToolChoice } from './tools.ts';

export const toolChoice = z.record(z.string(), z.boolean()) satisfies z.ZodType<ToolChoice>;

export const toolRequests = {
  'tools.watch': z.undefined(),
  'tools.catalog': z.object({ agent: z.string(), model: z.string() }),
  'tools.describe': z.string(),
  'tools.saveDefault': toolChoice,
  'tools.run': z.object({ chatId: z.string(), name: z.string(), input: toolInput }),
  'workspace.findFiles': z.string(),
};

export interface ToolResponses {
  'tools.catalog': ToolCatalog;
  /** Of the tool that the model knows by this name. */
  'tools.describe': { description: string; parameters: Parameter[] };
  /** The paths, relative to the workspace, that fit what was typed best. */
  'workspace.findFiles': string[];
}
