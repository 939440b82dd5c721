export const MAX_FILE_BYTES = 256 * 1024;
export const MAX_FRONT_MATTER = 32_000;
export const MAX_NESTING = 32;
export const MAX_FILES = 2000;
export const MAX_TOTAL_BYTES = 32 * 1024 * 1024;
/** Folders looked into for one place. */
export const MAX_FOLDERS = 1000;
export const MAX_DEPTH = 5;
export const MAX_PROBLEMS_IN_FILE = 20;

export const TOO_LARGE = `it is larger than ${MAX_FILE_BYTES / 1024} KB`;
