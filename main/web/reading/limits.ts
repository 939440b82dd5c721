export const MAX_SECONDS = 30;
export const MAX_MEMORY_MIB = 1024;
export const MAX_TEXT_LENGTH = 10_000_000;
export const MAX_TITLE_LENGTH = 300;
export const MAX_PDF_PAGES = 1000;
/** As in Chromium. Deeper elements become siblings. */
export const MAX_DEPTH = 512;
/** How often a part of a selector may be tried on an element, in a whole page. */
export const MAX_SELECTOR_STEPS = 20_000_000;
