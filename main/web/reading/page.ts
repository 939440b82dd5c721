export interface Page {
  title?: string;
  text: string;
  /** Passages that the page hid from human readers, exactly as they stand in `text` if they are in it. */
  hidden: string[];
  /** Such as: empty without JavaScript, a scanned PDF, cut at a limit. */
  notes: string[];
}

export interface CutPage extends Omit<Page, 'text'> {
  parts: string[];
}

export interface Download {
  /** Where the bytes came from, after redirects. */
  url: string;
  /** The Content-Type header, or the empty string. */
  contentType: string;
  bytes: Uint8Array;
}
