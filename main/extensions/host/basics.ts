import { format } from 'node:util';
import type * as vscode from 'vscode';
import { URI, Utils } from 'vscode-uri';

export const Uri = Object.assign(URI, { joinPath: Utils.joinPath });

export class Disposable implements vscode.Disposable {
  #callOnDispose: (() => unknown) | undefined;

  constructor(callOnDispose?: () => unknown) {
    this.#callOnDispose = callOnDispose;
  }

  static from(...items: vscode.Disposable[]): Disposable {
    return new Disposable(() => items.forEach((item) => item?.dispose()));
  }

  dispose(): void {
    const call = this.#callOnDispose;
    this.#callOnDispose = undefined;
    call?.();
  }
}

export class EventEmitter<Value> implements vscode.EventEmitter<Value> {
  readonly #listeners = new Set<(value: Value) => unknown>();

  readonly event: vscode.Event<Value> = (listener, self, disposables) => {
    const bound = listener.bind(self);
    const disposable = new Disposable(() => this.#listeners.delete(bound));
    this.#listeners.add(bound);
    disposables?.push(disposable);
    return disposable;
  };

  fire(value: Value): void {
    for (const listener of Array.from(this.#listeners)) {
      try {
        listener(value);
      } catch (error) {
        console.error(error);
      }
    }
  }

  dispose(): void {
    this.#listeners.clear();
  }
}

export class CancellationError extends Error {
  override name = 'Canceled';

  constructor() {
    super('Canceled');
  }
}

export function tokenOf(signal: AbortSignal): vscode.CancellationToken {
  const cancelled = new EventEmitter<undefined>();
  signal.addEventListener('abort', () => cancelled.fire(undefined));
  return {
    get isCancellationRequested() {
      return signal.aborted;
    },
    onCancellationRequested: (listener, self, disposables) => {
      if (signal.aborted) setTimeout(() => listener.call(self, undefined));
      return cancelled.event(listener, self, disposables);
    },
  };
}

export function signalOf(token: vscode.CancellationToken | undefined): AbortSignal {
  const stop = new AbortController();
  const cancel = (): void => stop.abort(new CancellationError());
  if (token?.isCancellationRequested) cancel();
  else token?.onCancellationRequested?.(cancel);
  return stop.signal;
}

export class CancellationTokenSource implements vscode.CancellationTokenSource {
  readonly #stop = new AbortController();
  token = tokenOf(this.#stop.signal);

  cancel(): void {
    this.#stop.abort();
  }

  dispose(): void {}
}

export class MarkdownString implements vscode.MarkdownString {
  value: string;
  supportThemeIcons: boolean;

  constructor(value = '', supportThemeIcons = false) {
    this.value = value;
    this.supportThemeIcons = supportThemeIcons;
  }

  appendText(text: string): this {
    return this.appendMarkdown(text.replace(/[\\`*_{}[\]()#+\-!~<>]/g, '\\$&').replaceAll('\n', '\n\n'));
  }

  appendMarkdown(text: string): this {
    this.value += text;
    return this;
  }

  appendCodeblock(code: string, language = ''): this {
    const fence = '`'.repeat((code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2) + 1);
    return this.appendMarkdown(`\n${fence}${language}\n${code}\n${fence}\n`);
  }
}

/** Of a string or a `MarkdownString`, and of whatever else an extension gives in their place. */
export function textOf(given: unknown): string {
  const { value = given, supportThemeIcons } = Object(given) as Partial<vscode.MarkdownString>;
  const text = format('%s', value ?? '');
  return supportThemeIcons ? withoutIcons(text) : text;
}

/** Labels name icons as `$(name)`. */
export function withoutIcons(label: string): string {
  return label.replace(/\$\([a-z\d~-]+\) ?/g, '');
}

export class RelativePattern implements vscode.RelativePattern {
  baseUri: vscode.Uri;
  base: string;
  pattern: string;

  constructor(base: vscode.WorkspaceFolder | vscode.Uri | string, pattern: string) {
    this.baseUri = typeof base === 'string' ? Uri.file(base) : 'uri' in base ? base.uri : base;
    this.base = this.baseUri.fsPath;
    this.pattern = pattern;
  }
}
