import { createCssVariablesTheme, createHighlighterCoreSync, type GrammarState } from 'shiki/core';
import { createJavaScriptRegexEngine } from 'shiki/engine/javascript';
import { bundledLanguages } from 'shiki/langs';

export type Span = [text: string, colour?: string];

export interface Job {
  block: string;
  language: string;
  /** Which chunk of the block. Each starts in the state that the one before it left. */
  index: number;
  text: string;
}

const theme = createCssVariablesTheme({ variablePrefix: '--code-' });
const highlighter = createHighlighterCoreSync({
  themes: [theme],
  langs: [],
  engine: createJavaScriptRegexEngine({ forgiving: true }),
});
const states = new Map<string, (GrammarState | undefined)[]>();

async function highlight({ block, language, index, text }: Job): Promise<Span[]> {
  const lang = language.toLowerCase() as keyof typeof bundledLanguages;
  if (!Object.hasOwn(bundledLanguages, lang)) return [[text]];
  const ends = states.get(block) ?? [];
  states.set(block, ends);
  if (!highlighter.getLoadedLanguages().includes(lang)) await highlighter.loadLanguage(bundledLanguages[lang]);
  const { tokens, grammarState } = highlighter.codeToTokens(text, {
    lang,
    theme,
    grammarState: ends[index - 1],
    tokenizeMaxLineLength: 1000,
  });
  ends[index] = grammarState;
  return tokens.flatMap((line, row): Span[] => [
    ...(row > 0 ? [['\n'] satisfies Span] : []),
    ...line.map(({ content, color }): Span => (color === 'var(--code-foreground)' ? [content] : [content, color])),
  ]);
}

addEventListener('message', ({ data }: MessageEvent<Job | { forget: string }>) => {
  if ('forget' in data) return void states.delete(data.forget);
  void highlight(data)
    .catch((): Span[] => [[data.text]])
    .then((spans) => postMessage({ block: data.block, spans }));
});
