import type * as vscode from 'vscode';
import { MarkdownString } from './basics.ts';

export class LanguageModelTextPart implements vscode.LanguageModelTextPart {
  value: string;

  constructor(value: string) {
    this.value = value;
  }
}

export class LanguageModelPromptTsxPart implements vscode.LanguageModelPromptTsxPart {
  value: unknown;

  constructor(value: unknown) {
    this.value = value;
  }
}

export class LanguageModelDataPart implements vscode.LanguageModelDataPart {
  data: Uint8Array;
  mimeType: string;

  constructor(data: Uint8Array, mimeType: string) {
    this.data = data;
    this.mimeType = mimeType;
  }

  static image(data: Uint8Array, mime: string): LanguageModelDataPart {
    return new LanguageModelDataPart(data, mime);
  }

  static json(value: unknown, mime = 'application/json'): LanguageModelDataPart {
    return LanguageModelDataPart.text(JSON.stringify(value), mime);
  }

  static text(value: string, mime = 'text/plain'): LanguageModelDataPart {
    return new LanguageModelDataPart(Buffer.from(value), mime);
  }
}

export class LanguageModelToolCallPart implements vscode.LanguageModelToolCallPart {
  callId: string;
  name: string;
  input: object;

  constructor(callId: string, name: string, input: object) {
    this.callId = callId;
    this.name = name;
    this.input = input;
  }
}

export class LanguageModelToolResultPart implements vscode.LanguageModelToolResultPart {
  callId: string;
  content: unknown[];

  constructor(callId: string, content: unknown[]) {
    this.callId = callId;
    this.content = content;
  }
}

export class LanguageModelToolResult implements vscode.LanguageModelToolResult {
  content: unknown[];

  constructor(content: unknown[]) {
    this.content = content;
  }
}

export const ROLES = { user: 1, assistant: 2, system: 3 };

export class LanguageModelChatMessage implements vscode.LanguageModelChatMessage {
  role: number;
  name: string | undefined;
  #content: vscode.LanguageModelInputPart[] = [];

  constructor(role: number, content: string | vscode.LanguageModelInputPart[], name?: string) {
    this.role = role;
    this.content = content;
    this.name = name;
  }

  static User(content: string | vscode.LanguageModelInputPart[], name?: string): LanguageModelChatMessage {
    return new LanguageModelChatMessage(ROLES.user, content, name);
  }

  static Assistant(content: string | vscode.LanguageModelInputPart[], name?: string): LanguageModelChatMessage {
    return new LanguageModelChatMessage(ROLES.assistant, content, name);
  }

  get content(): vscode.LanguageModelInputPart[] {
    return this.#content;
  }

  set content(content: string | vscode.LanguageModelInputPart[]) {
    this.#content = typeof content === 'string' ? [new LanguageModelTextPart(content)] : content;
  }

  toJSON(): object {
    return { role: this.role, name: this.name, content: this.content };
  }
}

export class LanguageModelError extends Error implements vscode.LanguageModelError {
  override name = 'LanguageModelError';
  code = 'Unknown';

  static NoPermissions(message?: string): LanguageModelError {
    return Object.assign(new LanguageModelError(message), { code: 'NoPermissions' });
  }

  static Blocked(message?: string): LanguageModelError {
    return Object.assign(new LanguageModelError(message), { code: 'Blocked' });
  }

  static NotFound(message?: string): LanguageModelError {
    return Object.assign(new LanguageModelError(message), { code: 'NotFound' });
  }
}

export class ChatResponseMarkdownPart implements vscode.ChatResponseMarkdownPart {
  value: vscode.MarkdownString;

  constructor(value: string | vscode.MarkdownString) {
    this.value = typeof value === 'string' ? new MarkdownString(value) : value;
  }
}

/** A class that does nothing but keep its arguments under these names. */
function holder<Shape>(...fields: (keyof Shape)[]): new (...values: unknown[]) => Shape {
  return function (this: Record<keyof Shape, unknown>, ...values: unknown[]) {
    for (const [index, field] of fields.entries()) this[field] = values[index];
  } as never;
}

export const ChatResponseAnchorPart = holder<vscode.ChatResponseAnchorPart>('value', 'title');
export const ChatResponseCommandButtonPart = holder<vscode.ChatResponseCommandButtonPart>('value');
export const ChatResponseFileTreePart = holder<vscode.ChatResponseFileTreePart>('value', 'baseUri');
export const ChatResponseProgressPart = holder<vscode.ChatResponseProgressPart>('value');
export const ChatResponseReferencePart = holder<vscode.ChatResponseReferencePart>('value', 'iconPath');
export const ChatRequestTurn = holder<vscode.ChatRequestTurn>(
  'prompt',
  'command',
  'references',
  'participant',
  'toolReferences',
);
export const ChatResponseTurn = holder<vscode.ChatResponseTurn>('response', 'result', 'participant', 'command');
