import { forEachChild, parse, type SyntaxNode } from 'unbash';
import { messageOf } from '../../../preload/contract/errors.ts';
import type { Definition, Part, World } from '../analysis.ts';
import { type Flow, type Folders, stay } from '../flow.ts';
import { blankPart } from '../part.ts';
import type { Argument } from '../usage.ts';
import { hasUnclearContinuation } from './continuations.ts';
import { firstDifference } from './dialects.ts';
import { hazardOf } from './hazards.ts';
import type { Dialect, Expansion, WordContext } from './words.ts';

const MAX_STEPS = 50_000;
const MAX_DEPTH = 150;

/** What differs between the line itself and the text of an alias, a function or `sh -c`. */
export interface Scope {
  source: string;
  /** Places in the source are places in the line. */
  inLine: boolean;
  parts: Part[];
  variables: Map<string, Argument>;
  positional: readonly Argument[] | undefined;
  /** Whether aliases apply. In a function they have been expanded already. */
  aliases: boolean;
  /** The aliases whose text this is, which do not apply again. */
  expanding: readonly string[];
}

class LimitError extends Error {}

type Visit = (walker: Walker, node: SyntaxNode, scope: Scope, folders: Folders) => Flow;

/** The state of one analysis, and the ways into further text. */
export class Walker {
  readonly world: World;
  /** Only commands that merely read have come so far. */
  undisturbed = true;
  readonly patterns: string[] = [];
  readonly #dialect: Dialect;
  readonly #visit: Visit;
  #steps = 0;
  #depth = 0;

  constructor(dialect: Dialect, world: World, visit: Visit) {
    this.#dialect = dialect;
    this.world = world;
    this.#visit = visit;
  }

  context({ variables, positional }: Scope, cwd: string | undefined): WordContext {
    return { dialect: this.#dialect, world: this.world, cwd, variables, positional };
  }

  add(scope: Scope, { pos, end }: SyntaxNode, text = scope.source.slice(pos, end), more?: Partial<Part>): Part {
    const part = blankPart(text, { span: scope.inLine ? [pos, end] : undefined, ...more });
    scope.parts.push(part);
    return part;
  }

  noteGlobs(part: Part, globs: Expansion['globs']): void {
    for (const { pattern, read } of globs) {
      this.patterns.push(pattern);
      for (const path of read) part.files.push({ access: 'list', path });
    }
  }

  nested<Value>(work: () => Value): Value {
    if (++this.#depth > MAX_DEPTH) throw new LimitError('It is nested too deeply to judge');
    if (++this.#steps > MAX_STEPS) throw new LimitError('It has too many commands to judge');
    try {
      return work();
    } finally {
      this.#depth--;
    }
  }

  visit(node: SyntaxNode, scope: Scope, folders: Folders): Flow {
    return this.nested(() => this.#visit(this, node, scope, folders));
  }

  /** Finds the substitutions and hazards in a node whose own meaning is dealt with elsewhere. */
  scan(node: SyntaxNode, scope: Scope, folders: Folders): void {
    const doubt = hazardOf(node);
    if (doubt) this.add(scope, node, undefined, { opaque: true, doubt });
    if (node.type === 'Script' || node.type === 'CompoundList') {
      const own = node.type === 'Script' && node.source !== undefined ? { source: node.source, inLine: false } : {};
      this.visit(node, { ...scope, ...own }, folders);
    } else if ('script' in node && !node.script) {
      throw new LimitError('It is nested too deeply to judge');
    } else {
      this.nested(() => forEachChild(node, (child) => this.scan(child, scope, folders)));
    }
  }

  /** Walks a text, and throws if it cannot be understood. What could be found is in the scope's parts even so. */
  read(scope: Scope, cwd: string | undefined, dialect = this.#dialect): Flow {
    const script = parse(scope.source);
    const flow = this.visit(script, scope, [cwd]);
    if (hasUnclearContinuation(scope.source, script))
      throw new Error('It has a backslash at its end, or continues a line in the middle of a word');
    const difference = firstDifference(script, dialect, this.world);
    if (!difference) return flow;
    throw new Error(
      `${dialect} does not read ${scope.source.slice(difference.pos, difference.end).slice(0, 60)} as bash does`,
    );
  }

  /** Judges an alias or function by what it runs. */
  follow(part: Part, { kind, text }: Definition, scope: Scope, cwd: string | undefined): Flow {
    const [name = '', ...positional] = part.words;
    const alias = kind === 'alias';
    // After an alias that ends in a space, the next word is looked up too.
    const chained = alias && /\s$/.test(text ?? '') && this.world.definitions(positional[0] ?? '').length > 0;
    const source = text === undefined || chained ? undefined : alias ? `${text} "$@"` : text;
    const expanding = alias ? [...scope.expanding, name] : [];
    return this.#inner(
      part,
      `the ${kind} ${name}`,
      { source, positional, aliases: alias, expanding },
      cwd,
      this.#dialect,
    );
  }

  /** Judges the text that a wrapper such as `sh -c` is given. */
  script(part: Part, source: Argument, { aliases }: Scope, cwd: string | undefined): void {
    this.#inner(part, 'its script', { source, positional: undefined, aliases, expanding: [] }, cwd, 'bash');
  }

  #inner(
    part: Part,
    name: string,
    { source, ...rest }: Pick<Scope, 'positional' | 'aliases' | 'expanding'> & { source: Argument },
    cwd: string | undefined,
    dialect: Dialect,
  ): Flow {
    try {
      if (source === undefined) throw new Error('Its text is not known');
      return this.read({ ...rest, source, inLine: false, parts: part.inner, variables: new Map() }, cwd, dialect);
    } catch (error) {
      if (error instanceof LimitError) throw error;
      part.doubt ??= `What ${name} runs is unclear. ${messageOf(error)}`;
      return stay([cwd]);
    }
  }
}
