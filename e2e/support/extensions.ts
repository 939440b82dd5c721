import { join } from 'node:path';
import type { Files, Scratch } from './scratch.ts';

export const EXAMPLE = join(import.meta.dirname, '../../resources/example-extension');

export interface Sketch {
  /** The body of `invoke` for each tool, which sees `vscode`, `context`, `input`, `options` and `token`. */
  tools?: Record<string, string>;
  /** Runs in `activate`. */
  code?: string;
  contributes?: object;
  manifest?: object;
  files?: Files;
}

export function declared(name: string, more: object = {}) {
  return { name, displayName: name, modelDescription: `The tool ${name}`, ...more };
}

/** Writes the extension `test.<name>` into the data folder. A tool's text is whatever its body returns. */
export function putExtension(scratch: Scratch, name: string, { tools = {}, code = '', ...sketch }: Sketch) {
  const registrations = Object.entries(tools).map(
    ([tool, body]) => `vscode.lm.registerTool('${tool}', { invoke: async (options, token) => {
      const { input } = options;
      const value = await (async () => { ${body} })();
      if (value instanceof vscode.LanguageModelToolResult) return value;
      return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(typeof value === 'string' ? value : JSON.stringify(value))]);
    } });`,
  );
  const contributes = { languageModelTools: Object.keys(tools).map((tool) => declared(tool)), ...sketch.contributes };
  const files = {
    'package.json': JSON.stringify({
      name,
      publisher: 'Test',
      version: '1.0.0',
      main: 'main',
      contributes,
      ...sketch.manifest,
    }),
    'main.js': `const vscode = require('vscode');\nexports.activate = async (context) => {\n${code}\n${registrations.join('\n')}\n};`,
    ...sketch.files,
  };
  const folder = join(scratch.userData, 'extensions', name);
  scratch.write(Object.fromEntries(Object.entries(files).map(([file, text]) => [join(folder, file), text])));
  return folder;
}
