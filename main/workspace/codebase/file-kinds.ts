import { identifiersOf, stemOf } from './words.ts';

/** Files that are seldom the answer, unless the question has one of the words that ask for them. */
const KINDS = [
  {
    path: /(?:^|\/)(?:tests?|__tests__|specs?|e2e|fixtures?|testdata|__mocks__)\/|(?:^|\/)(?:test_|conftest)[^/]*$|[._-](?:tests?|spec)\.\w+$|[a-z]Tests?\.\w+$/,
    weight: 0.6,
    words: 'test spec fixture mock',
  },
  {
    path: /(?:^|\/)(?:docs?|examples?|samples?)\/|\.(?:mdx?|rst|adoc)$|(?<!CMakeLists)\.txt$|(?:^|\/)(?:README|CHANGE\w+|LICEN[CS]E|AUTHORS|NEWS)$/,
    weight: 0.6,
    words: 'doc documentation readme guide manual example changelog license',
  },
  {
    path: /(?:^|\/)(?:vendor(?:ed)?|_vendor|third[_-]?party|node_modules|site-packages|\.?venv)\//,
    weight: 0.4,
    words: 'vendor vendored dependency party',
  },
  {
    path: /(?:^|\/)(?:dist|generated|__generated__|[^/]+\.(?:dist|egg)-info)\/|\.(?:d\.[cm]?ts|pb\.\w+|g\.dart|generated\.\w+|snap|lock)$|_pb2\.py$|-lock\.\w+$|(?:^|\/)go\.sum$/,
    weight: 0.5,
    words: 'generated dist lockfile declaration snapshot',
  },
  { path: /\.(?:pot?|xlf|csv|tsv|jsonl|svg|log)$/, weight: 0.4, words: 'po csv tsv jsonl svg' },
].map(({ words, ...kind }) => ({ ...kind, terms: identifiersOf(words).map(stemOf) }));

const GENERATED = /@generated|\bgenerated\b.*\bdo not (?:edit|modify)/i;

/** From 0 to 1. `written` holds the question's terms. */
export function weightOfPath(path: string, written: ReadonlySet<string>): number {
  const unasked = KINDS.filter((kind) => kind.path.test(path) && !kind.terms.some((term) => written.has(term)));
  return Math.min(1, ...unasked.map(({ weight }) => weight));
}

export function weightOfText(text: string, written: ReadonlySet<string>): number {
  return GENERATED.test(text.slice(0, 500)) && !written.has(stemOf('generated')) ? 0.5 : 1;
}
