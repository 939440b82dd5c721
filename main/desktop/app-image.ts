import type { Variables } from '../processes/environment.ts';
import { contains } from '../workspace/paths.ts';

/** Set by an AppImage's runtime. zsh starts every program under the name in `ARGV0`, which breaks rustup and BusyBox. */
const OF_RUNTIME = new Set(['APPDIR', 'APPIMAGE', 'ARGV0', 'OWD']);
/** electron-builder's launcher puts the image's folders first in these. */
const LISTS = new Set(['PATH', 'LD_LIBRARY_PATH', 'XDG_DATA_DIRS', 'GSETTINGS_SCHEMA_DIR']);

/** The variables without what an AppImage has added for itself, which is wrong in the user's programs. */
export function outsideAppImage(variables: Variables): Variables {
  const { APPDIR: image, APPIMAGE: file } = variables;
  if (!image || !file) return variables;
  return Object.fromEntries(
    Object.entries(variables).flatMap(([name, value = '']) => {
      if (OF_RUNTIME.has(name)) return [];
      if (!LISTS.has(name)) return [[name, value]];
      const kept = value.split(':').filter((folder) => !(folder.startsWith('/') && contains(image, folder)));
      return kept.length > 0 ? [[name, kept.join(':')]] : [];
    }),
  );
}
