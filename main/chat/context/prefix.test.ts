import { expect, test, vi } from 'vitest';
import { startBackend } from '../../../e2e/support/backend.ts';
import { startModelServer, type Step } from '../../../e2e/support/providers/server.ts';
import { providerType } from '../../../preload/contract/models.ts';

const MODELS = {
  openai: 'gpt-5',
  anthropic: 'claude-sonnet-4-5',
  gemini: 'gemini-3-pro-preview',
  'openai-compatible': 'local',
};

/** A body in the order in which a provider reads it, without the marks that steer caching and the choice of a tool. */
function promptOf({
  messages,
  input,
  contents,
  tool_choice: _choice,
  toolConfig: _config,
  ...rest
}: Record<string, unknown>) {
  const text = JSON.stringify([rest, messages ?? input ?? contents], (key, value) =>
    key === 'cache_control' ? undefined : value,
  );
  // The last message may yet grow, since neighbours of one role are joined.
  return text.replace(/["\]}]+$/, '');
}

test.for(providerType.options)('on %s, each request extends the one before it', async (type) => {
  const app = await startBackend({
    files: { 'AGENTS.md': 'RULE ONE', 'a.txt': 'A', 'sub/AGENTS.md': 'INNER', 'sub/b.txt': 'B' },
  });
  const model = await startModelServer({ models: [MODELS[type]] });
  const provider = { type, baseUrl: model.url, apiKey: 'a-key-of-some-length', models: [MODELS[type]] };
  app.scratch.configure(undefined, { 'chat.providers': { p: provider }, 'chat.useNestedAgentsMdFiles': true });
  const { id } = app.newChat({ model: `p/${MODELS[type]}`, level: 'all' }).summary;
  const chat = () => app.backend.chats.get(id);
  const turn = async (text: string | undefined, ...steps: Step[]) => {
    model.script(...steps);
    if (text) chat().send(text);
    else chat().resume();
    await app.paused(chat());
  };
  const stopped = async (text: string) => {
    model.script({ text: 'Half a', end: 'hang' });
    chat().send(text);
    await vi.waitFor(() => expect(chat().live.draft).not.toEqual([]));
    await chat().stop();
  };
  const read: Step = {
    reasoning: 'Hm',
    calls: [
      ['read_file', { filePath: 'sub/b.txt' }],
      ['list_dir', { path: '.' }],
    ],
  };

  await turn('One', read);
  await turn('Two, with #file:a.txt and #readFile', read);
  await app.restart();
  await turn('Three', { calls: [['create_file', { filePath: 'new.txt', content: 'N' }]] });
  await chat().changes.undo({ since: 0 });
  await turn('Four', { status: 400 });
  app.scratch.write({ 'AGENTS.md': 'RULE TWO' });
  await app.restart();
  await turn(undefined, { status: 400 });
  await turn('Five', { reasoning: 'Only this' });
  await turn(undefined);
  await stopped('Six');
  await turn(undefined, { status: 400 });
  await turn('Seven', read);
  await stopped('Eight');
  await turn(undefined, read);
  await app.crash();
  await turn('Nine');
  const before = model.requests.length;
  await turn('/compact');
  await turn('Ten', read);
  await app.restart();
  await turn('Eleven');
  await model.close();

  expect(model.rejections).toEqual([]);
  const prompts = model.requests.map(({ body }) => promptOf(body));
  for (const piece of ['RULE ONE', 'RULE TWO', 'INNER', 'undid changes', '<references>', 'Half a', 'Nine'])
    expect(prompts[before - 1]).toContain(piece);
  for (const [index, prompt] of prompts.entries()) {
    // The summary and the request after it start anew.
    if (index > 0 && index !== before && index !== before + 1)
      expect(prompt.slice(0, prompts[index - 1].length), `request ${index}`).toBe(prompts[index - 1]);
  }
  expect(prompts).toHaveLength(before + 4);
});
