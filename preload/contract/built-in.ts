import { z } from 'zod';
import { type ModelTraits, providerDraft } from './models.ts';

/** The provider under which set-up lists the models that run on this computer. */
export const BUILT_IN = 'built-in';

/** A model that can be downloaded. */
export interface ModelChoice {
  id: string;
  /** Its `hf:` name. */
  name: string;
  label: string;
  bytes: number;
  note?: string;
  /** The memory, in GB, of a computer that runs it beside other programs. */
  memory?: number;
}

export interface StoredModel {
  id: string;
  bytes: number;
  isWhole: boolean;
}

export interface Download {
  name: string;
  id?: string;
  received: number;
  /** Zero, as the id is unset, until the hub has answered. */
  total: number;
}

export interface BuiltInView {
  /** Why no model can run, if so. */
  problem?: string;
  /** In GB. */
  memory: number;
  choices: ModelChoice[];
  /** The id of the choice that suits this computer. */
  proposal: string | undefined;
  stored: StoredModel[];
  download: Download | undefined;
}

const text = z.string().trim().min(1).max(4096);

export const modelRequests = {
  'models.describe': z.object({ draft: providerDraft, model: text }),
  'builtIn.view': z.undefined(),
  'builtIn.lookUp': text,
  'builtIn.download': text,
  'builtIn.pause': z.undefined(),
  'builtIn.chooseFile': z.undefined(),
  'builtIn.use': text,
  'builtIn.remove': text,
};

/** Those that set a model up answer with its `provider/model`, or with nothing if the user stopped them. */
export interface ModelResponses {
  'models.describe': ModelTraits;
  'builtIn.view': BuiltInView;
  'builtIn.lookUp': ModelChoice;
  'builtIn.download': string | undefined;
  'builtIn.chooseFile': string | undefined;
  'builtIn.use': string;
}

/** In powers of ten, as Hugging Face shows sizes. */
export function sizeText(bytes: number): string {
  return bytes >= 1e9 ? `${(bytes / 1e9).toFixed(1)} GB` : `${Math.round(bytes / 1e6)} MB`;
}
