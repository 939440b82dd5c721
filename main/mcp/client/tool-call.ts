import { ElicitRequestURLParamsSchema, ErrorCode, McpError } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import type { ToolInput } from '../../../preload/contract/permissions.ts';
import type { ExternalResult, ExternalRun } from '../../tools/external.ts';
import type { Definition } from './cache.ts';
import { fromToolResult, parseAnswer } from './content.ts';
import { reason } from './failures.ts';
import { askToOpen } from './questions.ts';

type Request = (method: string, params: Record<string, unknown>, run?: ExternalRun) => Promise<unknown>;

const created = z.object({ task: z.object({ taskId: z.string() }) });
const pages = z.object({ elicitations: z.array(ElicitRequestURLParamsSchema) });

export async function callTool(
  request: Request,
  { name, isTask }: Definition,
  input: ToolInput,
  run: ExternalRun,
): Promise<ExternalResult> {
  try {
    const answer = await request('tools/call', { name, arguments: input, ...(isTask && { task: {} }) }, run);
    return fromToolResult(isTask ? await finishTask(request, answer, run) : answer);
  } catch (error) {
    // The server's own refusal is a result, from which the model can learn.
    if (!(error instanceof McpError)) throw error;
    const needsPages = error.code === (ErrorCode.UrlElicitationRequired as number);
    const text = needsPages ? await offerPages(error.data, run) : reason(error);
    return { content: [{ type: 'text', text }], isError: true };
  }
}

async function finishTask(request: Request, answer: unknown, run: ExternalRun): Promise<unknown> {
  const { taskId } = parseAnswer(created, answer).task;
  try {
    return await request('tasks/result', { taskId }, run);
  } catch (error) {
    request('tasks/cancel', { taskId }).catch(() => {});
    // A plain error, since the task has started and must not be repeated.
    throw new Error(reason(error), { cause: error });
  }
}

async function offerPages(data: unknown, run: ExternalRun): Promise<string> {
  for (const { message, url } of parseAnswer(pages, data).elicitations) {
    const { action } = await askToOpen(run, message, url);
    if (action !== 'accept') return 'The server needs the user to visit a web page first, and they declined.';
  }
  return 'The server needs the user to finish a step in the browser, which is now open. Call again when they have.';
}
