import { basename } from 'node:path';
import type { Case, For, If, Pipeline, SyntaxNode, TestExpression, Word } from 'unbash';
import { messageOf } from '../../../preload/contract/errors.ts';
import type { Analysis, Part, World } from '../analysis.ts';
import { chain, either, type Flow, type Folders, merge, stay, union } from '../flow.ts';
import { nameTest, unescape } from '../glob.ts';
import { allParts, locate } from '../part.ts';
import { simpleCommand } from './commands.ts';
import { isOrdinaryVariable } from './hazards.ts';
import { addRedirection, UNKNOWN_VALUE } from './redirections.ts';
import { type Scope, Walker } from './walker.ts';
import { type Dialect, expandWord, isQuotedOutput, plainValue } from './words.ts';

const MAX_ROUNDS = 300;

/** Every command that a bash, zsh or fish line runs, with the files that it reads and writes. */
export function analysePosix(line: string, dialect: Dialect, world: World): Analysis {
  const walker = new Walker(dialect, world, visit);
  const parts: Part[] = [];
  try {
    walker.read(
      { source: line, inLine: true, parts, variables: new Map(), positional: undefined, aliases: true, expanding: [] },
      world.cwd,
    );
    return { parts, failure: feedsItsOwnGlob(parts, walker.patterns, world), complete: true };
  } catch (error) {
    return { parts, failure: messageOf(error) };
  }
}

/** Globs were matched against the files as they are now. A new one could become an argument, such as `--pre=sh`. */
function feedsItsOwnGlob(parts: readonly Part[], patterns: readonly string[], world: World): string | undefined {
  if (patterns.length === 0) return undefined;
  const tests = [...new Set(patterns)].map((pattern) =>
    nameTest(pattern.split('/').at(-1) ?? '', { dot: true, ignoreCase: true }),
  );
  const written = allParts(parts).flatMap(({ files }) =>
    files.flatMap(({ access, path }) => (access === 'write' && path) || []),
  );
  const isNew = (path: string): boolean =>
    !world.entries(`${path.slice(0, -basename(path).length)}.`).includes(basename(path));
  // A command's own redirection comes after its globs.
  const fed =
    allParts(parts).length > 1 || written.length > 1
      ? written.find((path) => tests.some((test) => test(basename(path))) && isNew(path))
      : undefined;
  return fed && `It creates ${basename(fed)}, which one of its own patterns could match`;
}

function visit(walker: Walker, node: SyntaxNode, scope: Scope, folders: Folders): Flow {
  const walk = (child: SyntaxNode, from = folders): Flow => walker.visit(child, scope, from);
  switch (node.type) {
    case 'Script':
    case 'CompoundList': {
      const flow = node.commands.reduce((before, statement) => walk(statement, either(before)), stay(folders));
      const [error] = node.type === 'Script' ? (node.errors ?? []) : [];
      if (error) throw new Error(`It does not parse: ${error.message}`);
      return flow;
    }
    case 'Statement': {
      const flow = walk(node.command);
      return node.background ? stay(folders) : flow;
    }
    case 'AndOr':
      return node.commands.reduce(
        (before, command, index) => chain(before, node.operators[index - 1] ?? '&&', (from) => walk(command, from)),
        { ok: folders, failed: [] } as Flow,
      );
    case 'Pipeline':
      return pipeline(walker, node, scope, folders);
    case 'Command':
      walker.scan(node, scope, folders);
      return merge(folders.map((cwd) => simpleCommand(walker, node, scope, cwd)));
    case 'Redirected':
      for (const redirection of node.redirects) {
        walker.scan(redirection, scope, folders);
        const part = walker.add(scope, redirection, undefined, { defined: true });
        for (const cwd of folders) addRedirection(part, redirection, walker.context(scope, cwd));
      }
      return merge([walk(node.command), { ok: [], failed: folders }]);
    case 'BraceGroup':
      return walk(node.body);
    case 'Subshell':
      walk(node.body);
      return stay(folders);
    case 'If':
      return branches(node, walk);
    case 'While':
      return repeat(scope, folders, (from) => either(walk(node.body, either(walk(node.clause, from)))));
    case 'For':
      return forLoop(walker, node, scope, folders);
    case 'Case':
      return cases(walker, node, scope, folders);
    case 'TestCommand':
      walker.scan(node, scope, folders);
      for (const cwd of folders)
        test(walker, walker.add(scope, node, undefined, { words: ['[['], rule: 'test' }), node.expression, scope, cwd);
      return stay(folders);
    case 'Function':
    case 'Coproc':
      walker.scan(
        { ...node, body: { type: 'CompoundList', pos: node.pos, end: node.pos, commands: [] } },
        scope,
        folders,
      );
      walk(node.body);
      return stay(folders);
    default:
      walker.scan(node, scope, folders);
      return stay(folders);
  }
}

/** Some shells run a pipeline's commands in the shell itself, and `!` turns the outcome round. */
function pipeline(walker: Walker, { commands }: Pipeline, scope: Scope, folders: Folders): Flow {
  let from = folders;
  for (const [index, command] of commands.entries()) {
    from = union(from, either(walker.visit(command, scope, from)));
    const part = scope.parts.at(-1);
    const piped =
      index > 0 && command.type === 'Command' && !command.redirects.some(({ operator }) => operator.startsWith('<'));
    if (piped && part) part.sweeps = part.sweeps.filter((sweep) => !('unlessPiped' in sweep && sweep.unlessPiped));
  }
  return stay(from);
}

function branches(node: If, walk: (child: SyntaxNode, from?: Folders) => Flow): Flow {
  const ends: Folders[] = [];
  let rest: Folders | undefined;
  for (const { clause, then } of [node, ...node.elif]) {
    const tested = walk(clause, rest);
    ends.push(either(walk(then, tested.ok.length > 0 ? tested.ok : tested.failed)));
    rest = tested.failed.length > 0 ? tested.failed : tested.ok;
  }
  return stay(union(...ends, node.else ? either(walk(node.else, rest)) : (rest ?? [])));
}

/** A body that runs any number of times. What one round can change, the next cannot count on. */
function repeat({ variables }: Scope, folders: Folders, body: (from: Folders) => Folders): Flow {
  const known = [...variables];
  const next = body(folders).every((cwd) => folders.includes(cwd)) ? folders : [undefined];
  if (next !== folders || known.some(([name, value]) => variables.get(name) !== value)) body(next);
  return stay(next);
}

function forLoop(walker: Walker, node: For, scope: Scope, folders: Folders): Flow {
  const name = node.name.value;
  const end = (node.wordlist?.at(-1) ?? node.name).end;
  const ordinary = isOrdinaryVariable(name);
  const more = ordinary ? { defined: true as const } : { assignments: [name] };
  const header = walker.add(scope, { ...node, end }, undefined, more);
  const values = (node.wordlist ?? [undefined]).flatMap((word) => {
    if (!word) return [undefined];
    walker.scan(word, scope, folders);
    const expansions = folders.map((cwd) => expandWord(word, walker.context(scope, cwd)));
    walker.noteGlobs(
      header,
      expansions.flatMap(({ globs }) => globs),
    );
    // A bracket is matched generously, so the shell may find nothing and keep the pattern.
    const kept = expansions.flatMap(({ globs }) =>
      globs.flatMap(({ pattern }) => (pattern.includes('[') ? unescape(pattern) : [])),
    );
    return [...expansions.flatMap((expansion) => expansion.values), ...kept];
  });
  const rounds = values.length === 0 || values.length > MAX_ROUNDS ? [undefined] : [...new Set(values)];
  const flow = repeat(scope, folders, (from) => {
    const ends = rounds.map((value) => {
      scope.variables.set(name, value);
      return either(walker.visit(node.body, scope, from));
    });
    return union(...ends);
  });
  scope.variables.set(name, undefined);
  return flow;
}

function cases(walker: Walker, node: Case, scope: Scope, folders: Folders): Flow {
  for (const word of [node.word, ...node.items.flatMap(({ pattern }) => pattern)]) {
    walker.scan(word, scope, folders);
    if (folders.some((cwd) => plainValue(word, walker.context(scope, cwd)) === undefined))
      walker.add(scope, word, undefined, { doubt: UNKNOWN_VALUE });
  }
  // One branch can fall through into the next.
  return stay(node.items.reduce((from, { body }) => union(from, either(walker.visit(body, scope, from))), folders));
}

function test(walker: Walker, part: Part, expression: TestExpression, scope: Scope, cwd: string | undefined): void {
  const operands = (words: Word[], arePaths: boolean): void => {
    for (const value of words.map((word) => plainValue(word, walker.context(scope, cwd)))) {
      if (value === undefined) part.doubt ??= UNKNOWN_VALUE;
      else if (arePaths) part.files.push({ access: 'list', path: locate(value, cwd) });
    }
  };
  const inner = (child: TestExpression): void => walker.nested(() => test(walker, part, child, scope, cwd));
  switch (expression.type) {
    case 'TestUnary':
      if (/^-[nz]$/.test(expression.operator) && isQuotedOutput(expression.operand, walker.context(scope, cwd))) return;
      return operands([expression.operand], !/^-[nzotvR]$/.test(expression.operator));
    case 'TestBinary':
      return operands([expression.left, expression.right], /^-(nt|ot|ef)$/.test(expression.operator));
    case 'TestLogical':
      return expression.operands.forEach(inner);
    case 'TestNot':
      return inner(expression.operand);
    case 'TestGroup':
      return inner(expression.expression);
  }
}
