import './markdown.css';
import { decodeHTMLStrict } from 'entities/decode';
import type { MarkedToken, Token, Tokens } from 'marked';
import { createElement, memo, type ReactNode, useState } from 'react';
import { NO_BLOCKS, parseBlocks } from './blocks.ts';
import { CodeBlock } from './code-block.tsx';
import { CodeSpan, InLink, Link, PlainText, RemoteImage } from './links.tsx';

/** Markdown becomes elements, never HTML, so markup in it stays text. */
export function Markdown({ text }: { text: string }): ReactNode {
  const [known, setKnown] = useState(NO_BLOCKS);
  const blocks = parseBlocks(known, text);
  if (blocks !== known) setKnown(blocks);
  return <div className="markdown">{nodes(blocks.tokens)}</div>;
}

function nodes(tokens: readonly Token[]): ReactNode {
  return tokens.map((token, index) => <Node key={index} token={token as MarkedToken} />);
}

function cells(tag: 'th' | 'td', row: readonly Tokens.TableCell[]): ReactNode {
  return row.map(({ tokens, align }, key) =>
    createElement(tag, { key, style: { textAlign: align ?? undefined } }, nodes(tokens)),
  );
}

const Node = memo(function Node({ token }: { token: MarkedToken }): ReactNode {
  switch (token.type) {
    case 'paragraph':
      return <p dir="auto">{nodes(token.tokens)}</p>;
    case 'heading':
      return createElement(`h${Math.min(token.depth + 1, 6)}`, { dir: 'auto' }, nodes(token.tokens));
    case 'blockquote':
    case 'strong':
    case 'em':
    case 'del':
      return createElement(token.type, null, nodes(token.tokens));
    case 'br':
    case 'hr':
      return createElement(token.type);
    case 'list':
      return createElement(
        token.ordered ? 'ol' : 'ul',
        { start: token.start || undefined, dir: 'auto' },
        nodes(token.items),
      );
    case 'list_item':
      return <li>{nodes(token.tokens)}</li>;
    case 'checkbox':
      return <input type="checkbox" aria-label="Done" checked={token.checked} disabled />;
    case 'table':
      return (
        <table>
          <thead>
            <tr>{cells('th', token.header)}</tr>
          </thead>
          <tbody>
            {token.rows.map((row, index) => (
              <tr key={index}>{cells('td', row)}</tr>
            ))}
          </tbody>
        </table>
      );
    case 'code':
      return <CodeBlock key={token.lang} language={token.lang?.split(/[\s:{]/, 1)[0] ?? ''} code={token.text} />;
    case 'codespan':
      return <CodeSpan text={token.text} />;
    case 'link':
      return (
        <Link href={token.href}>
          <InLink value>{nodes(token.tokens)}</InLink>
        </Link>
      );
    case 'image':
      return <RemoteImage key={token.href} url={token.href} description={token.text} />;
    case 'text':
      return token.tokens ? nodes(token.tokens) : <PlainText text={decodeHTMLStrict(token.text)} />;
    case 'escape':
      return token.text;
    case 'html':
      if (/^<br ?\/?>$/i.test(token.text)) return <br />;
      return token.block ? <p className="markup">{token.text.trimEnd()}</p> : token.text;
    case 'def':
    case 'space':
      return null;
  }
});
