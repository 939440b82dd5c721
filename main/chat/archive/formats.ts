import { marked, type MarkedToken } from 'marked';
import { fenced } from '../../web/fences.ts';
import type { Entry } from './transcript.ts';

const VERSION = 1;

export interface Heading {
  title: string;
  workspace: string | null;
}

export function* asJson(chat: Heading, entries: Iterable<Entry>): Generator<string> {
  yield `{"format":"belay-chat","version":${VERSION},"chat":${JSON.stringify(chat)},"entries":[`;
  let separator = '\n';
  for (const entry of entries) {
    yield separator + JSON.stringify(entry);
    separator = ',\n';
  }
  yield '\n]}\n';
}

const inline = (text: string): string => text.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>&#~$|!]/g, '\\$&');

const quoted = (text: string): string => `> ${text.trimEnd().replace(/\r\n?|\n/g, '\n> ')}`;

/** Whether a viewer would run, load or hide something of it, or let it change the links of other messages. */
function isActive(markdown: string): boolean {
  let active = false;
  void marked.walkTokens(marked.lexer(markdown), (given) => {
    const token = given as MarkedToken;
    active ||= ['html', 'image', 'def'].includes(token.type);
    active ||= token.type === 'link' && !/^(https?:|mailto:|[\w./#-]*$)/.test(token.href);
  });
  return active;
}

/** A reply keeps its formatting. The quote ends what it leaves open, and keeps its headings from passing for ours. */
function reply(text: string): string {
  if (!/[<[]/.test(text) || !isActive(quoted(text))) return quoted(text);
  const blocks = marked.lexer(text).map(({ raw }) => (isActive(quoted(raw)) ? `\n${fenced(raw.trimEnd())}\n` : raw));
  const mended = quoted(blocks.join('').replace(/^\n/, ''));
  return isActive(mended) ? quoted(fenced(text)) : mended;
}

function blocksOf(entry: Entry): string[] {
  switch (entry.type) {
    case 'message':
      return [
        `## You, ${entry.time}`,
        fenced(entry.text),
        ...entry.attachments.flatMap(({ name, text }) => [`### Attached: ${inline(name)}`, fenced(text)]),
      ];
    case 'reply':
      return [`## Reply of ${inline(entry.model)}`, reply(entry.text)];
    case 'reasoning':
      return ['### Reasoning', reply(entry.text)];
    case 'call':
      return [`### Call: ${inline(entry.tool)} (${entry.status})`, fenced(entry.input, 'json'), fenced(entry.text)];
    case 'notice':
      return [`Note: ${inline(entry.text)}`];
  }
}

export function* asMarkdown({ title }: Heading, entries: Iterable<Entry>): Generator<string> {
  yield `# ${inline(title)}\n`;
  for (const entry of entries) yield `\n${blocksOf(entry).join('\n\n')}\n`;
}
