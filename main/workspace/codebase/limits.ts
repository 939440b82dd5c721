export const MAX_FILES = 100_000;
export const MAX_FILE_BYTES = 1024 ** 2;
export const MAX_TEXT_BYTES = 1024 ** 3;
export const MAX_INDEXES = 8;
export const MAX_STORED_BYTES = 1024 ** 3;

export function tooLarge(reason: string): Error {
  return new Error(`This folder is too large to search by question: ${reason}. Use grep_search or file_search.`);
}
