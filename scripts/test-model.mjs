import { existsSync } from 'node:fs';
import path from 'node:path';
import { findOrInstall } from './setup/conda.mjs';
import { displayPrograms } from './setup/display.mjs';
import { ensureTestModel } from './setup/model.mjs';
import { prepare } from './setup/prepare.mjs';
import { main, Problem, say, typedIn } from './setup/run.mjs';
import { playwright, runWithWindow } from './setup/window.mjs';

/** @param {string} variable */
function fileNamedBy(variable) {
  const value = process.env[variable];
  if (!value) return undefined;
  const file = path.resolve(typedIn, value);
  if (!existsSync(file)) throw new Problem(`${variable} names ${file}, which does not exist.`);
  return file;
}

await main(async () => {
  const electron = await prepare(displayPrograms);
  const server = fileNamedBy('BELAY_LLAMA_SERVER') ?? findOrInstall('llama-server', 'llama.cpp=*=cpu*');
  if (!server) {
    throw new Problem('This test needs llama-server. Install llama.cpp or micromamba, or set BELAY_LLAMA_SERVER.');
  }
  const model = fileNamedBy('BELAY_TEST_MODEL') ?? (await ensureTestModel());
  say(`Testing with ${path.basename(model)} on ${server}.`);
  const variables = { BELAY_LLAMA_SERVER: server, BELAY_TEST_MODEL: model };
  return runWithWindow(electron, playwright('real-model', process.argv.slice(2)), variables);
});
