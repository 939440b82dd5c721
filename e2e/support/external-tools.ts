import { vi } from 'vitest';
import type { Chat } from '../../main/chat/chat.ts';
import type { ExternalResult, ExternalTool } from '../../main/tools/external.ts';
import type { Offer, Scope, ToolApproval } from '../../preload/contract/permissions.ts';
import type { InquiryReply } from '../../preload/contract/questions.ts';
import { startBackend } from './backend.ts';

export const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';

export const says = (text: string, isError = false): ExternalResult => ({ content: [{ type: 'text', text }], isError });

/** A tool of the server `s` that returns its input. */
export function external(name: string, more: Partial<ExternalTool> = {}): ExternalTool {
  return {
    origin: { id: 'one', name: 's' },
    name,
    description: 'Does it',
    inputSchema: { type: 'object' },
    claimsReadOnly: false,
    openWorld: false,
    call: async (input) => says(JSON.stringify(input)),
    ...more,
  };
}

export function offerOf(offers: Offer[], extent: ToolApproval['extent'], scope: Scope = 'chat', steps = 1) {
  return offers.find(
    ({ approval, scope: own }) =>
      approval.kind === 'tools' && approval.extent === extent && own === scope && approval.steps.length === steps,
  );
}

/** The backend, with these tools in place of any server's. */
export async function startWithTools(tools: ExternalTool[], options?: Parameters<typeof startBackend>[0]) {
  const started = await startBackend(options);
  const offer = (next: ExternalTool[]) => void vi.spyOn(started.backend.toolSource, 'tools').mockReturnValue(next);
  offer(tools);
  const inquiryOf = ({ live }: Chat) => {
    if (!live.state.inquiry) throw new Error(`Nothing is being asked. The model was told: ${started.told()}`);
    return live.state.inquiry;
  };
  return Object.assign(started, {
    offer,
    /** Has the model make a call, allows it if it asks, and returns what the call then asks. */
    inquiry: async (chat: Chat, tool: string) => {
      started.model.script({ calls: [[tool, {}]] });
      chat.send('Go');
      await started.paused(chat);
      if (chat.live.state.confirmation) await started.allow(chat);
      return inquiryOf(chat);
    },
    reply: async (chat: Chat, reply: InquiryReply) => {
      await chat.live.reply(inquiryOf(chat).id, reply);
      await started.paused(chat);
      return started.told();
    },
  });
}
