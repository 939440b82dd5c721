import type * as vscode from 'vscode';
import type { ExtensionQuestion, ExtensionReply } from '../../../preload/contract/extensions.ts';
import { Disposable, EventEmitter, signalOf, textOf, withoutIcons } from './basics.ts';
import type { Runtime } from './runtime.ts';

type Item = string | vscode.QuickPickItem;
type Validation = string | vscode.InputBoxValidationMessage | null | undefined;

const SEPARATOR = -1;
const ERROR = 3;

function objectionOf(validation: Validation): string | undefined {
  if (typeof validation === 'string') return validation;
  return validation?.severity === ERROR ? validation.message : undefined;
}

/** Messages, input boxes and quick picks, as questions in Belay's window. */
export function createInputs({ app, use }: Runtime): Record<string, unknown> {
  const ask = (question: ExtensionQuestion, signal?: AbortSignal): Promise<ExtensionReply> =>
    app.ask('ask', { ...question, use: use.getStore() }, signal).catch(() => null);

  const message =
    (severity?: 'warning' | 'error') =>
    async (text: string, ...rest: (string | vscode.MessageItem | vscode.MessageOptions | undefined)[]) => {
      const items = rest.filter(
        (item): item is string | vscode.MessageItem => typeof item === 'string' || 'title' in Object(item),
      );
      const choices = items.map((item) => ({ label: typeof item === 'string' ? item : item.title }));
      const { detail } = Object(rest[0]) as vscode.MessageOptions;
      console.log(`[${severity ?? 'message'}] ${text}`);
      const reply = await ask({
        title: textOf(text),
        detail,
        severity,
        choices: items.length > 0 ? choices : undefined,
      });
      return items[reply?.chosen?.[0] ?? -1];
    };

  const askText = async (
    options: vscode.InputBoxOptions,
    objection: string | undefined,
    signal: AbortSignal,
  ): Promise<string | undefined> => {
    const { title, prompt, value = '', placeHolder: placeholder, password = false } = options;
    const [first = placeholder ?? 'Enter a value', ...more] = [title, prompt, objection].filter(Boolean);
    return (await ask({ title: first, detail: more.join('\n'), input: { value, placeholder, password } }, signal))
      ?.text;
  };

  const askPick = async (
    all: readonly Item[],
    options: vscode.QuickPickOptions,
    signal: AbortSignal,
  ): Promise<Item[] | undefined> => {
    const items = all.filter((item) => typeof item === 'string' || item.kind !== SEPARATOR);
    const choices = items
      .map((item): vscode.QuickPickItem => (typeof item === 'string' ? { label: item } : item))
      .map(({ label, description, detail, picked }) => ({
        label: withoutIcons(label),
        description: description ?? detail,
        picked,
      }));
    const title = options.title ?? options.placeHolder ?? 'Choose';
    const reply = await ask({ title, choices, pick: options.canPickMany ? 'many' : 'one' }, signal);
    return reply?.chosen?.flatMap((index) => items[index] ?? []);
  };

  /** What `createInputBox` and `createQuickPick` share: it asks again for as long as it is shown and not busy. */
  const control = <Own extends object>(own: Own, askOnce: (signal: AbortSignal) => Promise<boolean>): Own => {
    const [accepted, hidden] = [new EventEmitter<void>(), new EventEmitter<void>()];
    let shown: AbortController | undefined;
    const hide = (): void => {
      if (!shown) return;
      shown.abort();
      shown = undefined;
      hidden.fire();
    };
    const state = { busy: false, enabled: true, buttons: [] };
    const run = async ({ signal }: AbortController): Promise<void> => {
      for (;;) {
        // Its owner changes it through plain properties, in reaction to an answer.
        do await new Promise((resolve) => setTimeout(resolve, 50));
        while (!signal.aborted && (whole.busy || !whole.enabled));
        if (signal.aborted) return;
        if (!(await askOnce(signal))) return signal.aborted ? undefined : hide();
        accepted.fire();
      }
    };
    const never = (): Disposable => new Disposable();
    const whole = Object.assign(own, state, {
      onDidAccept: accepted.event,
      onDidHide: hidden.event,
      onDidTriggerButton: never,
      onDidTriggerItemButton: never,
      onDidChangeActive: never,
      show: () => void (shown ?? run((shown = new AbortController()))),
      hide,
      dispose: hide,
    });
    return whole;
  };

  return {
    showInformationMessage: message(),
    showWarningMessage: message('warning'),
    showErrorMessage: message('error'),
    showInputBox: async (options: vscode.InputBoxOptions = {}, token?: vscode.CancellationToken) => {
      let [value, objection]: (string | undefined)[] = [options.value];
      do {
        value = await askText({ ...options, value }, objection, signalOf(token));
        objection = value === undefined ? undefined : objectionOf(await options.validateInput?.(value));
      } while (objection);
      return value;
    },
    showQuickPick: async (
      items: Thenable<Item[]>,
      options: vscode.QuickPickOptions = {},
      token?: vscode.CancellationToken,
    ) => {
      const chosen = await askPick(await items, options, signalOf(token));
      return options.canPickMany ? chosen : chosen?.[0];
    },
    createInputBox: () => {
      const changed = new EventEmitter<string>();
      const box: Partial<vscode.InputBox> = control({ value: '', onDidChangeValue: changed.event }, async (signal) => {
        const text = await askText(
          { ...box, placeHolder: box.placeholder, valueSelection: undefined },
          objectionOf(box.validationMessage),
          signal,
        );
        if (text !== undefined) changed.fire((box.value = text));
        return text !== undefined;
      });
      return box;
    },
    createQuickPick: () => {
      const changed = new EventEmitter<readonly vscode.QuickPickItem[]>();
      const events = { onDidChangeSelection: changed.event, onDidChangeValue: new EventEmitter<string>().event };
      const list: Partial<vscode.QuickPick<vscode.QuickPickItem>> = control(
        { value: '', items: [], selectedItems: [], activeItems: [], ...events },
        async (signal) => {
          const options = { title: list.title, placeHolder: list.placeholder, canPickMany: list.canSelectMany };
          const chosen = (await askPick(list.items ?? [], options, signal)) as vscode.QuickPickItem[] | undefined;
          if (chosen) changed.fire((list.selectedItems = list.activeItems = chosen));
          return chosen !== undefined;
        },
      );
      return list;
    },
  };
}
