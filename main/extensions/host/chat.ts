import { basename } from 'node:path';
import type * as vscode from 'vscode';
import type { Handlers } from '../link.ts';
import type { HostSide, ParticipantResult, Prompt } from '../protocol.ts';
import { EventEmitter, MarkdownString, textOf, tokenOf, Uri, withoutIcons } from './basics.ts';
import { freeze, thaw } from './content.ts';
import { namespace } from './inert.ts';
import type { Lm } from './lm.ts';
import * as parts from './parts.ts';
import { Registry } from './registry.ts';
import type { Runtime } from './runtime.ts';

type Gathered = Pick<ParticipantResult, 'references' | 'buttons'>;

function placeOf(value: vscode.Uri | vscode.Location): Gathered['references'][number] | undefined {
  const { uri, range } = 'uri' in value ? value : { uri: value, range: undefined };
  if (!(uri instanceof Uri)) return undefined;
  return { target: uri.scheme === 'file' ? uri.fsPath : uri.toString(true), line: range && range.start.line + 1 };
}

const escaped = (text: string): string => new MarkdownString().appendText(text).value;

function treeOf(nodes: vscode.ChatResponseFileTree[], indent = ''): string {
  return nodes
    .map(
      ({ name, children }) =>
        `${indent}- ${escaped(name)}${children ? '/' : ''}\n${treeOf(children ?? [], `${indent}  `)}`,
    )
    .join('');
}

function streamOf({ app }: Runtime, use: number, { references, buttons }: Gathered): vscode.ChatResponseStream {
  const stream: vscode.ChatResponseStream = {
    markdown: (value) => app.tell('markdown', { use, text: textOf(value) }),
    progress: (value) => app.tell('progress', { use, message: textOf(value) }),
    anchor: (value, title) => {
      const { target = '', line } = placeOf(value) ?? {};
      const address = `${target}${line ? `#L${line}` : ''}`.replace(/[\\<>]/g, '\\$&');
      stream.markdown(`[${escaped(title ?? basename(target))}](<${address}>)`);
    },
    reference: (value) => {
      const place = placeOf(value);
      if (place) references.push(place);
    },
    button: ({ title, command, arguments: given }) =>
      void buttons.push({ title: withoutIcons(textOf(title)), command, arguments: freeze(given ?? []) }),
    filetree: (nodes) => stream.markdown(`\n\n${treeOf(nodes)}\n`),
    push: (part: unknown) => {
      if (part instanceof parts.ChatResponseMarkdownPart) stream.markdown(part.value);
      else if (part instanceof parts.ChatResponseProgressPart) stream.progress(part.value);
      else if (part instanceof parts.ChatResponseAnchorPart) stream.anchor(part.value, part.title);
      else if (part instanceof parts.ChatResponseReferencePart) stream.reference(part.value);
      else if (part instanceof parts.ChatResponseCommandButtonPart) stream.button(part.value);
      else if (part instanceof parts.ChatResponseFileTreePart) stream.filetree(part.value, part.baseUri);
    },
  };
  return stream;
}

function referencesOf({ files, tools }: Prompt): Pick<vscode.ChatRequest, 'references' | 'toolReferences'> {
  return {
    references: files.map((path) => ({ id: 'vscode.file', value: Uri.file(path) })),
    toolReferences: tools.map((name) => ({ name })),
  };
}

export function createChat(
  runtime: Runtime,
  lm: Lm,
): { api: typeof vscode.chat; answer: Handlers<HostSide>['answer'] } {
  const participants = new Registry<vscode.ChatParticipant>('participant');
  const api = namespace<typeof vscode.chat>('chat', {
    createChatParticipant: (id, requestHandler) => {
      const onDidReceiveFeedback = new EventEmitter<vscode.ChatResultFeedback>().event;
      const participant = { id, requestHandler, onDidReceiveFeedback, dispose: (): void => registration.dispose() };
      const registration = participants.add(id, participant);
      return participant;
    },
  });

  const answer: Handlers<HostSide>['answer'] = async (asked, signal) => {
    const { use, prompt, command, participant: id } = asked;
    const participant = await participants.find(id);
    const history = asked.history.flatMap((turn) => {
      const { references, toolReferences } = referencesOf(turn);
      return [
        new parts.ChatRequestTurn(turn.prompt, turn.command, references, id, toolReferences),
        new parts.ChatResponseTurn(
          [new parts.ChatResponseMarkdownPart(turn.text)],
          thaw(turn.result),
          id,
          turn.command,
        ),
      ];
    });
    const { references, toolReferences } = referencesOf(asked);
    const request: vscode.ChatRequest = {
      prompt,
      command,
      references: [...references, ...asked.attachments.map(({ name, text }) => ({ id: name, value: text }))],
      toolReferences,
      toolInvocationToken: { use } as never,
      model: lm.modelOf(asked.model, use),
    };
    const gathered: Gathered = { references: [], buttons: [] };
    const token = tokenOf(signal);
    return runtime.use.run(use, async () => {
      const result =
        (await participant.requestHandler(request, { history }, streamOf(runtime, use, gathered), token)) ?? {};
      // Neither is worth the reply, if it fails.
      const [followUps, frozen] = await Promise.all([
        Promise.try(() => participant.followupProvider?.provideFollowups(result, { history }, token)).catch(
          console.error,
        ),
        Promise.try(freeze, result).catch(console.error),
      ]);
      return {
        ...gathered,
        followUps: (followUps ?? []).map((each) => ({
          ...each,
          prompt: textOf(each.prompt),
          label: withoutIcons(textOf(each.label)),
        })),
        error: result.errorDetails?.message,
        result: frozen ?? '{}',
      };
    });
  };
  return { api, answer };
}
