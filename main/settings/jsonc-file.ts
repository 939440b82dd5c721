import { readFileSync, statSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import {
  applyEdits,
  createScanner,
  findNodeAtLocation,
  getNodeValue,
  type JSONPath,
  modify,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
  stripComments,
} from 'jsonc-parser';
import { messageOf } from '../../preload/contract/errors.ts';
import { isRecord } from '../../preload/contract/json-schema.ts';
import { visible } from '../../preload/contract/text.ts';
import { atomicWriter } from './atomic-write.ts';

const MAX_BYTES = 8 * 1024 * 1024;

/** What decoding leaves of a letter in another encoding. */
export const UNDECODABLE = '\uFFFD';
export const NOT_UTF8 = 'The file must be saved as UTF-8';

export interface JsoncFile {
  text: string;
  /** The top-level object. After a syntax error it holds what could still be understood. */
  root?: Node;
  error?: { line: number; message: string };
  /** Where each syntax error is. */
  errorOffsets?: number[];
}

export type JsoncChange = [keys: JSONPath, value: unknown];

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split(/\r\n?|\n/).length;
}

/** Reads a JSON file with comments. A missing or empty one is no error. */
export function readJsonc(path: string): JsoncFile {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return { text: '' };
    if (!stats.isFile() || stats.size > MAX_BYTES) throw new Error('it must be a file of at most 8 MB');
    return parseJsonc(legacyHookDecode(readFileSync(path)));
  } catch (error) {
    return { text: '', error: { line: 1, message: `It cannot be read: ${messageOf(error)}` } };
  }
}

export function parseJsonc(text: string): JsoncFile {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (root && root.type !== 'object') {
    return { text, error: { line: lineAt(text, root.offset), message: 'The file must hold one object, in { }' } };
  }
  const [first] = errors;
  if (!first) return { text, root };
  const message = printParseErrorCode(first.error).replace(/\B[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  // One character shows a curly quote or an invisible space. More could show a key.
  const [character] = text.slice(first.offset, first.offset + 2);
  const place = character ? ` at ${visible(character)}` : ' at the end';
  const errorOffsets = errors.map(({ offset }) => offset);
  return { text, root, errorOffsets, error: { line: lineAt(text, first.offset), message: message + place } };
}

export function properties(object: Node | undefined): [name: string, value: Node][] {
  return (object?.children ?? []).flatMap(({ children: [name, value] = [] }): [string, Node][] =>
    name && value ? [[String(name.value), value]] : [],
  );
}

/** Why a value cannot be set. Of a key that stands twice the first would be edited, and the last would count. */
function obstacle(object: Node | undefined, [key, ...deeper]: JSONPath): [at: Node, message: string] | undefined {
  const [first, second] = properties(object).flatMap(([name, value]) => (name === key ? [value] : []));
  if (second) return [second, `${key} is set twice`];
  if (!first || deeper.length === 0) return undefined;
  if (typeof deeper[0] === 'number') return first.type === 'array' ? undefined : [first, `${key} must be a list`];
  return first.type === 'object' ? obstacle(first, deeper) : [first, `${key} must be an object`];
}

export function commaAfter(text: string, node: Node | undefined): number | undefined {
  if (!node) return undefined;
  const scanner = createScanner(text, true);
  scanner.setPosition(node.offset + node.length);
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

/** Takes out a property or item and its comma. The library would also take the comments on its neighbours. */
function remove(text: string, keys: JSONPath): string {
  const { root } = parseJsonc(text);
  const value = root && findNodeAtLocation(root, keys);
  const node = value?.parent?.type === 'property' ? value.parent : value;
  if (!node) return text;
  const siblings = node.parent?.children ?? [];
  const comma = commaAfter(text, node) ?? commaAfter(text, siblings[siblings.indexOf(node) - 1]);
  const end = node.offset + node.length;
  const aloneOnLine = /^,?[ \t]*\r?\n/.test(text.slice(end));
  const offset = aloneOnLine ? text.slice(0, node.offset).replace(/\r?\n[ \t]*$/, '').length : node.offset;
  const commas = comma === undefined ? [] : [{ offset: comma, length: 1, content: '' }];
  return applyEdits(text, [{ offset, length: end - offset, content: '' }, ...commas]);
}

/** Adds a property after all others, and after the comment on the last. Undefined if there are no others. */
function append(text: string, keys: JSONPath, value: unknown, indent: string): string | undefined {
  const { root } = parseJsonc(text);
  const object = root && findNodeAtLocation(root, keys.slice(0, -1));
  const key = String(keys.at(-1));
  if (!object) return append(text, keys.slice(0, -1), { [key]: value }, indent);
  const last = object.children?.at(-1);
  if (!last) return undefined;
  const lineBreak = text.includes('\r\n') ? '\r\n' : '\n';
  const property = `\n${JSON.stringify(key)}: ${JSON.stringify(value, null, indent)}`.replaceAll(
    '\n',
    lineBreak + indent.repeat(keys.length),
  );
  const [lastEnd, end] = [last.offset + last.length, text.slice(0, object.offset + object.length - 1).trimEnd().length];
  const comma = commaAfter(text, last) === undefined ? ',' : '';
  return text.slice(0, lastEnd) + comma + text.slice(lastEnd, end) + property + text.slice(end);
}

/** Changes an object that holds comments field by field. Undefined for any other change. */
function withFields(text: string, keys: JSONPath, value: unknown): string | undefined {
  if (!isRecord(value)) return undefined;
  const { root } = parseJsonc(text);
  const object = root && findNodeAtLocation(root, keys);
  if (object?.type !== 'object') return undefined;
  const written = text.slice(object.offset, object.offset + object.length);
  const old = new Map(properties(object));
  if (stripComments(written) === written || old.size !== object.children?.length) return undefined;
  const wanted = new Map(Object.entries(value));
  return [...new Set([...old.keys(), ...wanted.keys()])].reduce((rest, name) => {
    const [node, next] = [old.get(name), wanted.get(name)];
    if (node && isDeepStrictEqual(getNodeValue(node), next)) return rest;
    return withValue(rest, [...keys, name], next, node ? undefined : 'last');
  }, text);
}

/** A file that is about to be written again. */
interface Editable {
  path: string;
  text: string;
  root?: Node;
}

function refuse(path: string, line: number, message: string): never {
  throw new Error(`${path}, line ${line}: ${message}. Mend it first; nothing was changed.`);
}

export function assertEditable({ path, text, root }: Editable, keys: JSONPath): void {
  const found = obstacle(root, keys);
  if (found) refuse(path, lineAt(text, found[0].offset), found[1]);
}

/** Refuses a file that an edit would damage. In the text that it returns there is always an object. */
function editable(path: string, { text, root, error }: JsoncFile): Editable {
  if (error) refuse(path, error.line, error.message);
  if (text.includes(UNDECODABLE)) refuse(path, lineAt(text, text.indexOf(UNDECODABLE)), NOT_UTF8);
  return { path, root, text: root ? text : `${text.trim() && `${text.trimEnd()}\n`}{}\n` };
}

export async function rewriteJsonc(path: string, rewrite: (file: Editable) => string): Promise<void> {
  const write = await atomicWriter();
  write(path, rewrite(editable(path, readJsonc(path))));
}

/**
 * Sets a value, or removes one given as undefined, and keeps everything else, comments included. The index -1 adds to
 * a list. With `last`, a property goes to the end of its object, where order has a meaning.
 */
export function withValue(text: string, keys: JSONPath, value: unknown, place?: 'last'): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: !indent.startsWith('\t'), tabSize: indent.length };
  // A key that is added at the end would come between the last value and the comment beside it.
  const options = { formattingOptions, getInsertionIndex: (): number => 0 };
  const rest = value === undefined || place ? remove(text, keys) : text;
  if (value === undefined) return rest;
  const edited = place ? append(rest, keys, value, indent) : withFields(rest, keys, value);
  return edited ?? applyEdits(rest, modify(rest, keys, value, options));
}

/** The text of a file after changes as `withValue` makes them. */
export function editedJsonc(path: string, read: JsoncFile, changes: JsoncChange[], place?: 'last'): string {
  const file = editable(path, read);
  return changes.reduce((text, [keys, value]) => {
    assertEditable(file, keys);
    return withValue(text, keys, value, place);
  }, file.text);
}

export async function editJsonc(path: string, changes: JsoncChange[], place?: 'last'): Promise<void> {
  const write = await atomicWriter();
  write(path, editedJsonc(path, readJsonc(path), changes, place));
}
