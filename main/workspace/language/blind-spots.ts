import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { displayPath, upwards } from '../paths.ts';
import { readSource } from './disk.ts';

/** A case in which a server's answer means less than it seems to. */
export interface BlindSpot {
  /** Tried on the path from the workspace. */
  files: RegExp;
  /** What the file must hold, or with `in`, the nearest file of that name above it. */
  holds?: RegExp;
  in?: string;
  /** The server's silence on such a file is no result at all. */
  whole?: true;
  /** Imports may lead nowhere, so usages are missed too. */
  losesImports?: true;
  text: string;
}

export const typescriptBlindSpots: BlindSpot[] = [
  { files: /./, holds: /^[ \t]*\/\/\/?[ \t]*@ts-nocheck\b/m, whole: true, text: '@ts-nocheck turns type checks off' },
  {
    files: /./,
    in: 'tsconfig.json',
    holds: /^(?![ \t]*\/\/).*"noCheck"\s*:\s*true/m,
    whole: true,
    text: 'noCheck in tsconfig.json turns type checks off',
  },
  { files: /\.[cm]?jsx?$/i, text: 'In JavaScript, types are checked only with checkJs or // @ts-check.' },
  { files: /\.d\.[cm]?ts$/i, text: 'In declaration files, types are checked only without skipLibCheck.' },
];

/** These hold only for the TypeScript 7 that ships with Belay. */
export const bundledBlindSpots: BlindSpot[] = [
  {
    files: /./,
    in: 'package.json',
    holds: /"typescript"\s*:\s*"[\^~]?[0-6]\b/,
    losesImports: true,
    text:
      'The project asks for an older TypeScript, but node_modules has none from 4.0 to 6. TypeScript 7 answered, ' +
      'with other options and defaults. Run the project’s own tsc before you change tsconfig.json or untouched code.',
  },
  {
    files: /\.[cm]?jsx?$/i,
    in: 'jsconfig.json',
    holds: /^(?![ \t]*\/\/).*"baseUrl"\s*:/m,
    losesImports: true,
    text: 'The project has no TypeScript of its own, and TypeScript 7 does not follow imports through baseUrl.',
  },
];

const ignoring = 'pyright passes over what its configuration lists under ignore, so those files were not checked.';

export const pyrightBlindSpots: BlindSpot[] = [
  { files: /./, in: 'pyrightconfig.json', holds: /"ignore"\s*:\s*\[\s*"/, text: ignoring },
  {
    files: /./,
    in: 'pyproject.toml',
    holds: /^\[tool\.pyright\].*(?:\r?\n(?!\[).*)*?\r?\nignore\s*=/m,
    text: ignoring,
  },
];

export const goplsBlindSpots: BlindSpot[] = [
  {
    files: /(?:^|\/)(?:testdata\/|[._])/,
    whole: true,
    text: 'Go passes over testdata, and names that start with a dot or an underscore',
  },
];

/** Gives a function that tells which of the spots a file is in. */
export function blindSpotFinder(spots: readonly BlindSpot[], root: string): (path: string) => BlindSpot[] {
  const tests = spots.map((spot) => {
    const { files, holds, in: name } = spot;
    const byFolder = new Map<string, boolean>();
    const has = (path: string | undefined): boolean => !holds || holds.test((path && readSource(path)) ?? '');
    const hasAbove = (folder: string, wanted: string): boolean => {
      const candidates = (): string[] => upwards(folder).map((above) => join(above, wanted));
      const found = byFolder.get(folder) ?? has(candidates().find(existsSync));
      byFolder.set(folder, found);
      return found;
    };
    const covers = (path: string): boolean =>
      files.test(displayPath(path, root)) && (name ? hasAbove(dirname(path), name) : has(path));
    return { spot, covers };
  });
  return (path) => tests.filter(({ covers }) => covers(path)).map(({ spot }) => spot);
}
