import path from 'node:path';
import { importProblem } from './import-directions.mjs';

/**
 * @typedef {object} ImportNode
 * @property {{ value?: unknown, quasis?: { value: { raw: string } }[] } | null} source
 * @property {{ imported?: { name: string }, local: { name: string } }[]} [specifiers]
 */

/** @param {{ cwd: string, filename: string, report(problem: { node: ImportNode, message: string }): void }} context */
function create(context) {
  const file = path.relative(context.cwd, context.filename).replaceAll(path.sep, '/');
  /** @param {ImportNode} node */
  function check(node) {
    // The fixed start of a template is enough to tell which folder it leads to.
    const specifier = node.source?.value ?? node.source?.quasis?.[0]?.value.raw;
    if (typeof specifier !== 'string') return;
    const names = node.specifiers?.map(({ imported, local }) => (imported ?? local).name);
    const message = importProblem(file, specifier, names);
    if (message) context.report({ node, message });
  }
  return {
    ImportDeclaration: check,
    ImportExpression: check,
    ExportAllDeclaration: check,
    ExportNamedDeclaration: check,
    TSImportType: check,
  };
}

export default { meta: { name: 'belay' }, rules: { 'import-directions': { create } } };
