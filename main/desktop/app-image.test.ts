import { expect, test } from 'vitest';
import { outsideAppImage } from './app-image.ts';

test.skipIf(process.platform === 'win32')('what an AppImage has added is taken out, and the user’s own stays', () => {
  const image = '/tmp/.mount_belay1';
  const own = { HOME: '/home/ada', PATH: `/usr/bin:${image}2/bin:bin`, XDG_DATA_DIRS: '/usr/share' };
  const launched = {
    ...own,
    APPDIR: image,
    APPIMAGE: '/home/ada/belay.AppImage',
    ARGV0: './belay.AppImage',
    OWD: '/home/ada',
    PATH: `${image}:${image}/usr/sbin:${own.PATH}`,
    XDG_DATA_DIRS: `${image}/usr/share/:${own.XDG_DATA_DIRS}`,
    LD_LIBRARY_PATH: `${image}/usr/lib`,
    GSETTINGS_SCHEMA_DIR: `${image}/usr/share/glib-2.0/schemas`,
  };
  expect(outsideAppImage(launched)).toStrictEqual(own);
});

test('an APPDIR of the user’s own changes nothing', () => {
  const variables = { APPDIR: '/srv/shop', PATH: '/srv/shop/bin' };
  expect(outsideAppImage(variables)).toStrictEqual(variables);
});
