import { z } from 'zod';
import { messageOf } from '../../../preload/contract/errors.ts';

export interface HubFile {
  url: string;
  /** Without its folder. */
  name: string;
  bytes: number;
  sha256: string;
}

const TIMEOUT = 20_000;
const USUAL_QUANTIZATION = 'Q4_K_M';
const NAME = /^(?<repository>\w[\w.-]*\/\w[\w.-]*)(?::(?<quantization>[\w-]+)|\/(?<path>.+\.gguf))?$/i;
/** Image encoders, draft models and calibration data, which come as GGUF too. */
const NOT_A_MODEL = /(^|\/)(mmproj|mtp-|eagle|imatrix)/i;
/** It becomes the name of a file here, on any system. */
const PLAIN_FILE = /^\w[\w.+-]*\.gguf$/;
export const PART = /-\d{5}-of-\d{5}(?=\.gguf$)/;

const tree = z.array(
  z.object({ path: z.string(), size: z.number(), lfs: z.object({ oid: z.hash('sha256') }).optional() }),
);

/** Takes `hf:owner/repository`, with `:QUANTIZATION` or `/file.gguf`, or the address of either's page. */
function parseName(text: string): { repository: string; quantization?: string; path?: string } {
  const bare = text
    .trim()
    .replace(/^(hf:(\/\/)?|(https:\/\/)?(huggingface|hf)\.co\/)/i, '')
    .replace(/\/(blob|resolve|tree)\/main(?=\/|$)|\/?(\?.*)?$/g, '');
  const { repository, quantization, path } = NAME.exec(bare)?.groups ?? {};
  if (!repository) throw new Error('A name looks like hf:owner/repository:Q4_K_M or hf:owner/repository/file.gguf.');
  return { repository, quantization, path };
}

export function refusal(status: number, what: string): Error {
  return new Error(
    [401, 403, 404].includes(status)
      ? `Hugging Face does not offer ${what} (${status}). Check the name. If it needs a sign-in, download it in your browser and choose the file.`
      : `Hugging Face answered ${status} for ${what}. Try again later.`,
  );
}

/** The files of the model that a name stands for: one, or its parts in order. */
export async function findOnHub(text: string, hub: string, fetcher: typeof fetch): Promise<[HubFile, ...HubFile[]]> {
  const { repository, quantization, path } = parseName(text);
  const response = await fetcher(`${hub}/api/models/${repository}/tree/main?recursive=true`, {
    signal: AbortSignal.timeout(TIMEOUT),
  }).catch((error: unknown) => {
    throw new Error(`${new URL(hub).host} cannot be reached (${messageOf(error)}). Check that you are online.`);
  });
  if (!response.ok) throw refusal(response.status, repository);
  const listed = tree.safeParse(await response.json().catch(() => undefined)).data;
  if (!listed) throw new Error(`${new URL(hub).host} did not answer with the files of ${repository}.`);

  const files = listed.filter((file) => file.path.endsWith('.gguf') && !NOT_A_MODEL.test(file.path));
  const models = Map.groupBy(files, (file) => file.path.replace(PART, ''));
  const names = [...models.keys()].toSorted((a, b) => a.length - b.length);
  if (names.length === 0) throw new Error(`${repository} holds no GGUF model. Such repositories often end in -GGUF.`);
  const ending = new RegExp(`(^|[-._/])${quantization ?? USUAL_QUANTIZATION}\\.gguf$`, 'i');
  const only = names.length === 1 && !quantization ? names[0] : undefined;
  const chosen = path?.replace(PART, '') ?? only ?? names.find((name) => ending.test(name)) ?? '';

  const parts = (models.get(chosen) ?? []).toSorted((a, b) => (a.path < b.path ? -1 : 1));
  const [first, ...rest] = parts.map((file): HubFile => {
    const steps = file.path.split('/');
    const name = steps.at(-1) ?? '';
    if (!PLAIN_FILE.test(name) || !file.lfs) throw new Error(`${file.path} has an unusual name or no checksum.`);
    const url = `${hub}/${repository}/resolve/main/${steps.map(encodeURIComponent).join('/')}`;
    return { url, name, bytes: file.size, sha256: file.lfs.oid };
  });
  if (!first) throw new Error(`${repository} has no such model. It has ${names.slice(0, 30).join(', ')}.`);
  return [first, ...rest];
}
