import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { external } from '../../e2e/support/external-tools.ts';
import { catalogOf } from './catalog.ts';
import { listTools } from './listing.ts';

const of = (server, name) => external(name, { origin: { id: server, name: server } });
const servers = [of('GitHub', 'get_commit'), of('GitHub', 'search'), of('fetch', 'get_commit'), of('a/b c', 'changes')];
const setsOf = (sets) =>
  Object.entries(sets).map(([name, tools], index) => ({
    name,
    path: 'sets',
    line: index * 10,
    description: '',
    tools: tools.map((tool, at) => ({ name: tool, line: index * 10 + at + 1 })),
  }));
const namesWith = (sets = {}) => catalogOf(servers, setsOf(sets)).names;
const called = (tools) => [...tools].map(({ name }) => name).toSorted((a, b) => a.localeCompare(b));

test.each([
  ['search/codebase', ['semantic_search']],
  ['codebase', ['semantic_search']],
  ['read_file', ['read_file']],
  ['search/readFile', ['read_file']],
  ['editFiles', ['multi_replace_string_in_file', 'replace_string_in_file']],
  ['custom-agent', ['runSubagent']],
  ['github', ['mcp_github_get_commit', 'mcp_github_search']],
  ['io.github.github/github-mcp-server/*', ['mcp_github_get_commit', 'mcp_github_search']],
  ['github/github-mcp-server/get_commit', ['mcp_github_get_commit']],
  ['mcp__github__get_commit', ['mcp_github_get_commit']],
  ['get_commit', ['mcp_fetch_get_commit', 'mcp_github_get_commit']],
  ['a/b-c/changes', ['mcp_a_b_c_changes']],
  ['Codebase', []],
  ['constructor', []],
])('%s', (name, tools) => {
  expect(called(namesWith().all([name]))).toEqual(tools);
  expect(called(namesWith().one(name))).toEqual(tools);
});

test('a list enables every tool of a name, and a reference only the built-in one', () => {
  expect(called(namesWith().all(['changes']))).toEqual(['get_changed_files', 'mcp_a_b_c_changes']);
  expect(called(namesWith().one('changes'))).toEqual(['get_changed_files']);
  expect(called(namesWith().all(['runCommands']))).toEqual(
    expect.arrayContaining(['run_in_terminal', 'kill_terminal', 'terminal_selection']),
  );
});

test('unknown names, cycles and sets with a built-in name are reported with their line', () => {
  const sets = { a: ['b', 'nope'], b: ['problems', 'a'], read: ['execute'], c: ['think', 'c'] };
  const names = namesWith(sets);
  expect(called(names.one('a'))).toEqual(['get_errors']);
  expect(called(names.one('read'))).not.toContain('run_in_terminal');
  const problems = names.problems({ toolSets: setsOf(sets), prompts: [], agents: [] });
  expect(problems.map(({ line, message }) => `${line}: ${message}`)).toEqual([
    '20: read is a built-in name. Give this set another.',
    '12: The set b holds itself through a.',
    '32: The set c holds itself.',
    '2: nope is no known tool, set or server, and is ignored.',
    '31: think is a tool that Belay does not have, and is ignored.',
  ]);
  expect(names.unknown(['think', 'nope', 'a'])).toEqual(['nope']);
});

test('a set holds what its members hold, however they are tangled', async () => {
  const setNames = ['p', 'q', 'r', 's'];
  const members = fc.array(fc.constantFrom(...setNames, 'problems', 'changes', 'github', 'nope'), { maxLength: 4 });
  const property = fc.property(fc.record(Object.fromEntries(setNames.map((name) => [name, members]))), (sets) => {
    const names = namesWith(sets);
    const leaves = (name, path) =>
      !sets[name] ? [name] : path.includes(name) ? [] : sets[name].flatMap((each) => leaves(each, [...path, name]));
    expect(called(names.one('p'))).toEqual(called(namesWith().all(leaves('p', []))));
  });
  await fc.assert(property, { seed: 8, numRuns: 200 });
});

test('what the picker offers after # means that tool or group', () => {
  const catalog = catalogOf([...servers, of('search', 'x')], setsOf({ mine: ['problems'] }));
  const { tools, groups } = listTools(catalog, { saved: {} });
  for (const { reference, name } of tools) expect(catalog.names.one(reference)[0].name).toBe(name);
  for (const group of groups) {
    const members = tools.filter(({ id }) => group.tools.includes(id));
    expect(called(catalog.names.one(group.reference))).toEqual(expect.arrayContaining(called(members)));
  }
});
