import { messageOf } from '../../preload/contract/errors.ts';
import type { ParticipantAnswer, ParticipantAsk } from '../../preload/contract/extensions.ts';
import { splitContent } from '../../preload/contract/images.ts';
import type { Extensions } from '../extensions/extensions.ts';
import type { ParticipantRequest, ParticipantResult, Prompt } from '../extensions/protocol.ts';
import type { Use } from '../extensions/requests.ts';
import { ModelError } from '../models/request.ts';
import { masker } from '../tools/masks.ts';
import { ASSUMED_CONTEXT } from './outfit.ts';
import { OwnCalls, type RunCall } from './own-calls.ts';
import type { Scene } from './scene.ts';
import { ServerRequests } from './server-requests.ts';

const MAX_REPLY = 2_000_000;
/** Of references, follow-ups and buttons each. */
const MAX_EXTRAS = 50;

type Available = ReturnType<Extensions['participants']>;
type Turn = ParticipantRequest['history'][number];

const availableIn = ({ services, equipment }: Scene): Available =>
  services.extensions.participants(equipment.context.root);

/** The participant that a message starts with. Any other `@word`, and a `/word` that is no command of its, is text. */
export function addresseeOf(text: string, scene: Scene): Omit<ParticipantAsk, 'files'> | undefined {
  const [, mention = '', name, slash = '', command] = /^(\s*@([^\s,:]+)[,:]?)(\s+\/(\S+))?/.exec(text) ?? [];
  const found =
    name && availableIn(scene).find(({ participant }) => participant.name.toLowerCase() === name.toLowerCase());
  if (!found) return undefined;
  const known = found.participant.commands.find((each) => each.name === command);
  const start = mention.length + (known ? slash.length : 0);
  return { id: found.participant.id, name: found.participant.name, command: known?.name, start };
}

function failure(message: string): ModelError {
  return new ModelError({ kind: 'rejected', message, nextStep: 'Its log is in Settings, under Extensions.' });
}

function answerOf(
  result: ParticipantResult,
  { key, participant }: Available[number],
  all: Available,
): ParticipantAnswer {
  const references = new Map(result.references.map((each) => [`${each.target}:${each.line}`, each]));
  return {
    participant: participant.id,
    references: [...references.values()].slice(0, MAX_EXTRAS),
    buttons: result.buttons.slice(0, MAX_EXTRAS).map((button) => ({ ...button, key })),
    followUps: result.followUps.slice(0, MAX_EXTRAS).map(({ prompt, label, command, participant: other }) => {
      const { name } = all.find((each) => each.participant.id === other)?.participant ?? participant;
      return {
        label: label || prompt,
        message: [`@${name}`, command && `/${command}`, prompt].filter(Boolean).join(' '),
      };
    }),
  };
}

/** If the last message is for a participant, has it answer in the model's place, and says so. */
export async function askParticipant(scene: Scene, signal: AbortSignal, runCall: RunCall): Promise<boolean> {
  const { live, equipment, history } = scene;
  const ask = history().dueAsk;
  if (!ask) return false;
  const all = availableIn(scene);
  const found = all.find(({ participant }) => participant.id === ask.id);
  if (!found) throw failure(`@${ask.name} is no longer available.`);

  const { model, catalog, selection } = scene.outfit();
  const referenced = (history().brief?.references ?? []).flatMap((name) => catalog.names.one(name));
  const tools = [...new Set(referenced.map(({ name }) => name))].filter((name) => selection.tools.has(name));
  const prompt: Prompt = { prompt: ask.prompt, command: ask.command, files: ask.files, tools };
  const request: ParticipantRequest = {
    ...prompt,
    participant: ask.id,
    model: { id: model, contextSize: scene.services.models.contextSize(model) ?? ASSUMED_CONTEXT },
    attachments: ask.attachments.map(({ name, content }) => ({ name, text: splitContent(content).text })),
    history: history().answers.flatMap(({ participant, turn }) =>
      participant === ask.id ? [JSON.parse(turn) as Turn] : [],
    ),
  };

  const mask = masker(await equipment.secrets());
  const hide = (text: string): string => found.session.hide(mask?.(text) ?? text);
  let said = '';
  const logDraft = (): void => {
    const parts = live.draft.filter(({ text }) => text.trim()).map((part) => ({ ...part, text: hide(part.text) }));
    if (parts.length > 0) scene.append({ type: 'reply', model: `@${ask.name}`, parts });
    live.discardDraft();
  };
  const append: Scene['append'] = (event, detail) => {
    // What it said before a call comes before the call's row.
    if (event.type === 'reply') logDraft();
    scene.append(event, detail);
  };
  const calls = new OwnCalls({ ...scene, append }, runCall);
  const requests = new ServerRequests(scene, '', ask.name, signal);
  let result: ParticipantResult;
  try {
    const chat: Use = {
      ...calls.handlers,
      signal,
      model,
      onStatus: requests.handlers.onStatus,
      onText: (text) => {
        if (said.length > MAX_REPLY) return;
        said += text;
        if (live.state.status?.callId === '') live.set({ status: null });
        live.stream({ type: 'text', text: said.length > MAX_REPLY ? '\n\n[The rest was cut.]' : hide(text) });
      },
    };
    result = await scene.track('opaque', { callId: '', signal }, () => found.session.answer(request, chat));
  } catch (error) {
    throw failure(`@${ask.name} gave no answer. ${hide(messageOf(error))}`);
  } finally {
    requests.close();
    await calls.close();
    logDraft();
  }
  if (result.error) throw failure(`@${ask.name} says: ${hide(messageOf(result.error))}`);
  const turn: Turn = { ...prompt, text: said, result: result.result };
  const masked = (value: object): string =>
    JSON.stringify(value, (_key, part: unknown) => (typeof part === 'string' ? hide(part) : part));
  const answer = JSON.parse(masked(answerOf(result, found, all))) as ParticipantAnswer;
  scene.append({ type: 'answer', ...answer }, { text: masked(turn) });
  return true;
}
