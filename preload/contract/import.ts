import { z } from 'zod';

export const importRequests = {
  'import.offer': z.undefined(),
  'import.preview': z.undefined(),
  /** The ids of the items that are ticked. */
  'import.apply': z.array(z.string()),
};

export interface ImportResponses {
  /** The apps that have something to import. Empty once the offer has been made. */
  'import.offer': string[];
  'import.preview': ImportSource[];
  'import.apply': { imported: number; failures: string[] };
}

export interface ImportItem {
  /** Changes whenever what it would write does. */
  id: string;
  kind: 'setting' | 'server' | 'file';
  name: string;
  /** The file that it goes to. */
  target: string;
  text: string;
  /** Of items with the same slot, only one can be imported. */
  slot: string;
  /** How it lets more happen than Belay does now. */
  widens?: string;
  notes: string[];
  ticked: boolean;
}

export interface LeftOut {
  what: string;
  why: string;
  /** Set for a mistake in the file that `what` names. */
  line?: number;
}

/** One app, or one profile of it. */
export interface ImportSource {
  label: string;
  folder: string;
  items: ImportItem[];
  leftOut: LeftOut[];
}
