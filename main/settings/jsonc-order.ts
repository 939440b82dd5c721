import { applyEdits, findNodeAtLocation, type JSONPath, type Node } from 'jsonc-parser';
import { commaAfter, parseJsonc } from './jsonc-file.ts';

const BLOCK_COMMENT = String.raw`/\*(?:[^*]|\*(?!/))*\*/`;
const REST_OF_LINE = new RegExp(String.raw`(?:[ \t,]|${BLOCK_COMMENT})*(?://[^\r\n]*)?(?:\r\n?|\n)`, 'y');
const BEFORE_COMMA = new RegExp(String.raw`(?:[ \t]*${BLOCK_COMMENT})*(?=[ \t]*[,}])`, 'y');

/** Where the comments beside what ends at `offset` end. */
function pastComments(text: string, offset: number): number {
  REST_OF_LINE.lastIndex = BEFORE_COMMA.lastIndex = offset;
  return offset + ((REST_OF_LINE.exec(text) ?? BEFORE_COMMA.exec(text))?.[0].length ?? 0);
}

function propertyAt(text: string, keys: JSONPath): Node {
  const { root } = parseJsonc(text);
  const property = root && findNodeAtLocation(root, keys)?.parent;
  if (!property) throw new Error(`${JSON.stringify(keys.at(-1))} is no longer in the file.`);
  return property;
}

export function renameProperty(text: string, keys: JSONPath, name: string): string {
  const [{ offset, length }] = propertyAt(text, keys).children as [Node];
  return applyEdits(text, [{ offset, length, content: JSON.stringify(name) }]);
}

/** Moves a property by some places, as far as its object goes. The comments above and beside it go along. */
export function moveProperty(text: string, keys: JSONPath, by: number): string {
  const property = propertyAt(text, keys);
  const { offset, children = [] } = property.parent as Node;
  const commas = new Set(children.map((child) => commaAfter(text, child)));
  const withoutCommas = (from: number, to: number): string =>
    text.slice(from, to).replaceAll(',', (comma, at: number) => (commas.has(from + at) ? '' : comma));

  const start = pastComments(text, offset + 1);
  let end = start;
  const pieces = children.map((child) => {
    const [from, valueEnd] = [end, child.offset + child.length];
    end = pastComments(text, valueEnd);
    return { upToValue: withoutCommas(from, valueEnd), beside: withoutCommas(valueEnd, end) };
  });
  const index = children.indexOf(property);
  pieces.splice(Math.max(0, index + by), 0, ...pieces.splice(index, 1));
  const hasTrailingComma = !commas.has(undefined);
  const moved = pieces.map(
    ({ upToValue, beside }, at) => upToValue + (hasTrailingComma || at < pieces.length - 1 ? ',' : '') + beside,
  );
  return text.slice(0, start) + moved.join('') + withoutCommas(end, text.length);
}
