import type { ExtensionQuestion, ExtensionReply } from '../../preload/contract/extensions.ts';
import type { ExternalRun } from '../tools/external.ts';
import type { ExtensionSettings } from './configuration.ts';
import type { Handlers, Link } from './link.ts';
import type { Memory } from './memory.ts';
import type { AppSide, HostSide } from './protocol.ts';
import type { ExtensionServices } from './services.ts';

/** Belay's side of one job of an extension. Only a call of a tool and a request to a participant have a chat's tools. */
export interface Use extends Partial<Pick<ExternalRun, 'onStatus' | 'tools' | 'invoke' | 'waitFor'>> {
  signal: AbortSignal;
  onText?: (text: string) => void;
  /** The model that the user has handed it, by addressing a participant. */
  model?: string;
}

interface Requester {
  services: ExtensionServices;
  root: string | null;
  memory: Memory;
  settings: ExtensionSettings;
  uses: ReadonlyMap<number | undefined, Use>;
  tell: Link<HostSide>['tell'];
  ask: (question: ExtensionQuestion, signal: AbortSignal, use: number | undefined) => Promise<ExtensionReply>;
  setContext: (key: string, value: unknown) => void;
  changed: () => void;
}

/** What Belay does for an extension's process. */
export function requestHandlers(requester: Requester): Handlers<AppSide> {
  const { services, root, memory, settings, uses } = requester;
  const within = (use: number | undefined, signal: AbortSignal): AbortSignal =>
    AbortSignal.any([signal, uses.get(use)?.signal ?? signal]);
  const ask: Requester['ask'] = (question, signal, use) => requester.ask(question, within(use, signal), use);
  const mayUse = (use: number | undefined, model: string): boolean =>
    memory.data.mayUseModels || uses.get(use)?.model === model;
  const agrees = async (
    title: string,
    detail: string | undefined,
    yes: string,
    signal: AbortSignal,
    use: number | undefined,
  ): Promise<boolean> =>
    (await ask({ title, detail, choices: [{ label: yes }, { label: 'Decline' }] }, signal, use))?.chosen?.[0] === 0;
  let consent: Promise<boolean> | undefined;

  return {
    ask: async ({ use, ...question }, signal) => {
      const reply = await ask(question, signal, use);
      if (question.input?.password && reply?.text) memory.conceal(reply.text);
      return reply;
    },
    progress: ({ use, message }) => uses.get(use)?.onStatus?.({ message }),
    markdown: ({ use, text }) => uses.get(use)?.onText?.(text),
    invokeTool: ({ use, name, input }, signal) => {
      const chat = uses.get(use);
      if (chat?.invoke) return chat.invoke(name, input, within(use, signal));
      throw new Error('lm.invokeTool works only during a tool call or a chat request, where the user can be asked.');
    },
    permitModel: async ({ use, model, justification }, signal) => {
      if (mayUse(use, model)) return true;
      const detail = `It starts with ${model}. Its requests cost you tokens.${justification ? `\nIt says: ${justification}` : ''}`;
      consent ??= agrees('Let it use your models?', detail, 'Allow', signal, use);
      if (!(await consent.finally(() => (consent = undefined)))) return false;
      await memory.set({ mayUseModels: true });
      requester.changed();
      return true;
    },
    requestModel: async ({ use, stream, ...request }, signal) => {
      within(use, signal).throwIfAborted();
      if (!mayUse(use, request.model)) throw new Error('The user has not let this extension use their models.');
      const broken = new AbortController();
      let hasSpoken = false;
      const { parts } = await services.requestModel({
        ...request,
        signal: AbortSignal.any([within(use, signal), broken.signal]),
        onText: (type, text) => {
          hasSpoken ||= type === 'text';
          if (type === 'text') requester.tell('modelText', { stream, text });
        },
        onCallStart: () => undefined,
        // What the extension has read cannot be taken back.
        onRetry: () => hasSpoken && broken.abort(new Error('The model’s reply broke off.')),
      });
      return parts.filter(({ type }) => type === 'call');
    },
    setContext: ({ key, value }) => requester.setContext(key, value ?? null),
    setState: ({ scope, key, value }) =>
      memory.setIn('state', scope === 'global' ? scope : (root ?? 'none'), { [key]: value }),
    setSetting: async ({ scope, key, value }) => {
      const configuration = await settings.write(scope, key, value);
      requester.changed();
      return configuration;
    },
    secrets: () => memory.secrets(),
    setSecret: ({ key, value }) => memory.setSecret(key, value),
    openBrowser: async (url, signal) => {
      if (!(await agrees('Open this page in your browser?', url, 'Open', signal, undefined)))
        throw new Error('The user declined.');
      await services.openBrowser(url);
    },
  };
}
