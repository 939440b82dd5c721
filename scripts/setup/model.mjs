import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import path from 'node:path';
import { findOrInstall } from './conda.mjs';
import { download } from './download.mjs';
import { cache, capture, Problem, say } from './run.mjs';

const qwen = { repository: 'Qwen/Qwen3-0.6B-GGUF', file: 'Qwen3-0.6B-Q8_0.gguf' };
const smol = {
  repository: 'HuggingFaceTB/SmolLM2-135M-Instruct',
  file: 'SmolLM2-135M-Instruct.gguf',
  parts: [
    'config.json',
    'generation_config.json',
    'special_tokens_map.json',
    'tokenizer.json',
    'tokenizer_config.json',
    'model.safetensors',
  ],
};
const folder = path.join(cache, 'models');

/**
 * @param {string} repository
 * @param {string} file
 * @param {string} into
 */
function fromHub(repository, file, into) {
  const hub = process.env.HF_ENDPOINT ?? 'https://huggingface.co';
  return download(`${hub}/${repository}/resolve/main/${file}`, path.join(into, file));
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const address = server.address();
  await once(server.close(), 'close');
  return typeof address === 'object' ? address?.port : undefined;
}

/**
 * Converts a folder of safetensors by importing it into a private Ollama, and resolves to the GGUF.
 * @param {string} ollama
 * @param {string} source
 */
async function convert(ollama, source) {
  const home = path.join(source, '..', 'ollama');
  const store = path.join(home, 'models');
  const own = { HOME: home, USERPROFILE: home, OLLAMA_MODELS: store, OLLAMA_NO_CLOUD: '1' };
  const env = { ...process.env, ...own, OLLAMA_HOST: `127.0.0.1:${await freePort()}` };
  const modelfile = path.join(source, 'Modelfile');
  writeFileSync(modelfile, 'FROM .\n');

  const server = spawn(ollama, ['serve'], { env, stdio: ['ignore', 'ignore', 'pipe'] });
  const closed = once(server, 'close');
  let log = '';
  const listening = new Promise((resolve) => {
    server.stderr.on('data', (chunk) => (log += chunk).includes('Listening on') && resolve(undefined));
  });
  try {
    await Promise.race([listening, closed]);
    const { ok, stderr } = capture([ollama, 'create', 'converted', '--file', modelfile], env);
    if (!ok) throw new Problem(`${log}${stderr}Ollama could not convert the model. Set BELAY_TEST_MODEL to a GGUF.`);
  } finally {
    server.kill();
    await closed;
  }
  const blobs = readdirSync(path.join(store, 'blobs')).map((name) => path.join(store, 'blobs', name));
  const gguf = blobs.find((blob) => readFileSync(blob).toString('latin1', 0, 4) === 'GGUF');
  if (!gguf) throw new Problem('Ollama wrote no GGUF. Set BELAY_TEST_MODEL to one.');
  return gguf;
}

async function convertSmol() {
  const ollama = findOrInstall('ollama', 'ollama=*=cpu*');
  if (!ollama) throw new Problem('Converting a model needs ollama or micromamba. Or set BELAY_TEST_MODEL to a GGUF.');
  const scratch = path.join(folder, 'scratch');
  const source = path.join(scratch, 'source');
  const target = path.join(folder, smol.file);
  try {
    for (const part of smol.parts) await fromHub(smol.repository, part, source);
    renameSync(await convert(ollama, source), target);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  return target;
}

/** The path of a small chat model in GGUF format, fetched on first use. */
export async function ensureTestModel() {
  const cached = [qwen, smol].map(({ file }) => path.join(folder, file)).find((file) => existsSync(file));
  if (cached) return cached;
  try {
    say(`Downloading ${qwen.repository}.`);
    await fromHub(qwen.repository, qwen.file, folder);
    return path.join(folder, qwen.file);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    say(`${qwen.repository} is not available (${String(error.cause)}). Converting ${smol.repository} instead.`);
    return convertSmol();
  }
}
