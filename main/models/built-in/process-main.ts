import { messageOf } from '../../../preload/contract/errors.ts';
import { LOCAL_CONTEXT, ModelError } from '../request.ts';
import { generate, type Loaded } from './generate.ts';
import type { FromEngine, Job, Load, ToEngine } from './protocol.ts';

const send = (message: FromEngine): void => void process.send?.(message);

/** The library's own error does not say why a model failed to load. llama.cpp's first one does. */
let firstError: string | undefined;

async function load({ file, contextSize = LOCAL_CONTEXT, threads }: Load): Promise<Loaded> {
  const library = await import('node-llama-cpp');
  // Only what was installed runs: nothing is downloaded or compiled.
  const llama = await library.getLlama({
    gpu: { type: 'auto', exclude: ['cuda'] },
    build: 'never',
    skipDownload: true,
    progressLogs: false,
    maxThreads: threads,
    logger: (level, text) => {
      if (level === library.LlamaLogLevel.error) firstError ??= text.trim();
      console.error(text);
    },
  });
  firstError = undefined;
  const model = await llama.loadModel({ modelPath: file, gpuLayers: { fitContext: { contextSize } } });
  // The library lowers it to what the model was trained for, and to what fits in memory.
  const context = await model.createContext({ contextSize: { max: contextSize } });
  const sequence = context.getSequence();
  const callsTools = /tool|function/i.test(model.fileInfo.metadata.tokenizer.chat_template ?? '');
  send({ type: 'loaded', contextSize: sequence.contextSize, callsTools });
  return { library, sequence, wrapper: library.resolveChatWrapper(model) };
}

const wanted = JSON.parse(process.argv[2] ?? '') as Load;
let loading: Promise<Loaded> | undefined;
let current = new AbortController();

async function run(job: Job): Promise<void> {
  const { signal } = (current = new AbortController());
  const loaded = await (loading ??= load(wanted)).catch((error: unknown) => {
    throw new ModelError({
      kind: 'setup',
      message: `${wanted.file} could not be loaded. Reason: ${firstError ?? messageOf(error)}`,
      nextStep: 'Close other programs if memory is short, or else choose another model in Set up models.',
    });
  });
  await generate(loaded, job, signal, (part) => send({ type: 'part', part }));
}

process.on('message', (message: ToEngine) => {
  if (message.type === 'abort') return current.abort();
  run(message.job).then(
    () => send({ type: 'end' }),
    (error: unknown) => {
      const text = `The model failed. Reason: ${messageOf(error)}`;
      const other = { kind: 'rejected', message: text, nextStep: 'Retry, or choose another model.' } as const;
      send({ type: 'end', failure: error instanceof ModelError ? error.failure : other });
    },
  );
});
// The app is gone. An orderly exit would wait for the batch that is being computed.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
