import { isUtf8 } from 'node:buffer';
import { existsSync } from 'node:fs';
import type * as vscode from 'vscode';
import { documentOf } from './document.ts';
import { fileSystem } from './file-system.ts';
import { Range } from './geometry.ts';

export class TextEdit implements vscode.TextEdit {
  range: vscode.Range;
  newText: string;

  constructor(range: vscode.Range, newText: string) {
    this.range = range;
    this.newText = newText;
  }

  static replace(range: vscode.Range, newText: string): TextEdit {
    return new TextEdit(range, newText);
  }

  static insert(position: vscode.Position, newText: string): TextEdit {
    return new TextEdit(new Range(position, position), newText);
  }

  static delete(range: vscode.Range): TextEdit {
    return new TextEdit(range, '');
  }
}

/** All ranges are those of the file as it is. It keeps its line ends and its byte-order mark. */
async function editFile(uri: vscode.Uri, edits: TextEdit[]): Promise<void> {
  const bytes = Buffer.from(await fileSystem.readFile(uri));
  if (!isUtf8(bytes)) throw new Error(`vscode.workspace.applyEdit changes only UTF-8 files in Belay: ${uri.fsPath}`);
  const text = new TextDecoder().decode(bytes);
  const document = documentOf(uri, text);
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  let [edited, done] = [bytes.toString('utf8', 0, 3) === '\uFEFF' ? '\uFEFF' : '', 0];
  const inOrder = edits.toSorted(({ range: a }, { range: b }) => a.start.compareTo(b.start) || a.end.compareTo(b.end));
  for (const { range, newText } of inOrder) {
    const start = document.offsetAt(range.start);
    if (start < done) throw new Error(`Edits of ${uri.fsPath} overlap.`);
    edited += text.slice(done, start) + newText.replace(/\r?\n/g, lineEnd);
    done = document.offsetAt(range.end);
  }
  await fileSystem.writeFile(uri, Buffer.from(edited + text.slice(done)));
}

interface FileOptions {
  overwrite?: boolean;
  ignoreIfExists?: boolean;
  ignoreIfNotExists?: boolean;
  recursive?: boolean;
  contents?: Uint8Array | vscode.DataTransferFile;
}

/** With no editor to hold them unsaved, its changes go straight to the files. */
export class WorkspaceEdit implements vscode.WorkspaceEdit {
  readonly #steps: (() => Thenable<void>)[] = [];
  /** The text edits since the last change of a whole file, by address. */
  readonly #open = new Map<string, [vscode.Uri, TextEdit[]]>();

  get size(): number {
    return this.#steps.length;
  }

  replace(uri: vscode.Uri, range: vscode.Range, newText: string): void {
    this.set(uri, [TextEdit.replace(range, newText)]);
  }

  insert(uri: vscode.Uri, position: vscode.Position, newText: string): void {
    this.set(uri, [TextEdit.insert(position, newText)]);
  }

  delete(uri: vscode.Uri, range: vscode.Range): void {
    this.set(uri, [TextEdit.delete(range)]);
  }

  set(uri: vscode.Uri, given: readonly unknown[]): void {
    const edits = this.get(uri);
    if (!this.has(uri)) this.#steps.push(() => editFile(uri, edits));
    this.#open.set(uri.toString(), [uri, edits]);
    for (const edit of given) edits.push([edit].flat()[0] as TextEdit);
  }

  has(uri: vscode.Uri): boolean {
    return this.#open.has(uri.toString());
  }

  get(uri: vscode.Uri): TextEdit[] {
    return this.#open.get(uri.toString())?.[1] ?? [];
  }

  entries(): [vscode.Uri, TextEdit[]][] {
    return [...this.#open.values()];
  }

  createFile(uri: vscode.Uri, { overwrite, ignoreIfExists, contents = new Uint8Array() }: FileOptions = {}): void {
    this.#add(async () => {
      if (overwrite || !existsSync(uri.fsPath))
        await fileSystem.writeFile(uri, contents instanceof Uint8Array ? contents : await contents.data());
      else if (!ignoreIfExists) throw new Error(`${uri.fsPath} exists.`);
    });
  }

  deleteFile(uri: vscode.Uri, { ignoreIfNotExists, recursive }: FileOptions = {}): void {
    this.#add(async () =>
      ignoreIfNotExists && !existsSync(uri.fsPath) ? undefined : fileSystem.delete(uri, { recursive }),
    );
  }

  renameFile(from: vscode.Uri, to: vscode.Uri, { overwrite, ignoreIfExists }: FileOptions = {}): void {
    this.#add(async () =>
      !overwrite && ignoreIfExists && existsSync(to.fsPath) ? undefined : fileSystem.rename(from, to, { overwrite }),
    );
  }

  async apply(): Promise<boolean> {
    for (const step of this.#steps) await step();
    return true;
  }

  #add(step: () => Promise<void>): void {
    this.#open.clear();
    this.#steps.push(step);
  }
}
