import type { GivenFile } from '../../preload/contract/attachments.ts';
import type { Attachment } from '../../preload/contract/content.ts';
import { typeOf } from '../../preload/contract/images.ts';
import { MAX_ATTACHED_LENGTH } from '../../preload/contract/limits.ts';
import { counted } from '../../preload/contract/text.ts';
import { masker } from '../tools/masks.ts';
import { MAX_IMAGE_BYTES } from '../workspace/image-file.ts';
import { realPath } from '../workspace/paths.ts';
import { isSecretFile } from '../workspace/secret-files.ts';
import { describeSize } from '../workspace/text-file.ts';
import { decodeText } from './attached-text.ts';
import { secretsOfWorkspaces } from './exporting.ts';
import { type ChatServices, ownSecrets } from './services.ts';

/** No encoding needs more for a character. */
const MAX_TEXT_BYTES = 4 * MAX_ATTACHED_LENGTH;
/** Also indented or in a string, as in YAML and JSON. Code that only names the line has no key after it. */
const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY( BLOCK)?-----(\s|\\+[rn])+[\w+/]/;

interface Read {
  text: string;
  notes: string[];
}

const tooLong = (size: string): Error =>
  new Error(
    `It holds ${size}, and the limit is ${counted(MAX_ATTACHED_LENGTH, 'character')}. Name it in your message, and the model can read it in parts.`,
  );

async function readPdf({ web }: ChatServices, bytes: Uint8Array): Promise<Read> {
  const download = { url: '', contentType: 'application/pdf', bytes };
  const { parts, notes, hidden } = await web
    .of('')
    .reader.read(download, undefined, Infinity, new AbortController().signal);
  const text = parts.join('');
  if (!text) throw new Error(notes.join(' '));
  return { text, notes: hidden.length > 0 ? [...notes, 'It holds text that a reader would not see.'] : notes };
}

function readText(bytes: Buffer): Read {
  const decoded = decodeText(bytes.subarray(0, MAX_TEXT_BYTES));
  if (!decoded) throw new Error('It is a binary file. Text, PDFs and images can be attached.');
  if (bytes.length > MAX_TEXT_BYTES) throw tooLong(`${describeSize(bytes.length)} of text`);
  return { text: decoded.text, notes: decoded.guessed ? [`Read as ${decoded.guessed}.`] : [] };
}

/** A file as it goes with a message, or `secret` if the user must say yes first. An error says why it cannot go. */
export async function readAttachment(
  services: ChatServices,
  root: string | null,
  { name, path, allowed, bytes: given }: GivenFile,
): Promise<Attachment | 'secret'> {
  const bytes = Buffer.from(given.buffer, given.byteOffset, given.length);
  const real = path && realPath(path);
  if (bytes.length === 0) throw new Error('It is empty.');
  if (!allowed && [name, path, real].some(isSecretFile)) return 'secret';
  const names = { name, source: path || name, ...(allowed && { secret: true }) };

  const mediaType = typeOf(bytes.toString('base64', 0, 12));
  if (mediaType) {
    if (bytes.length > MAX_IMAGE_BYTES) throw new Error(`An image can have ${describeSize(MAX_IMAGE_BYTES)} at most.`);
    return { ...names, content: [{ type: 'image', mediaType, data: bytes.toString('base64') }] };
  }
  const isPdf = bytes.toString('latin1', 0, 5) === '%PDF-';
  const { text: whole, notes } = isPdf ? await readPdf(services, given) : readText(bytes);
  if (whole.length > MAX_ATTACHED_LENGTH) throw tooLong(counted(whole.length, 'character'));
  if (!allowed && PRIVATE_KEY.test(whole)) return 'secret';
  const secrets = [...(await ownSecrets(services)), ...(await secretsOfWorkspaces([root]))];
  const text = masker(secrets, allowed ? [real] : [])?.(whole) ?? whole;
  const note = [...notes, ...(text === whole ? [] : ['Secrets are masked.'])].join(' ');
  return { ...names, ...(note && { note }), content: [{ type: 'text', text }] };
}
