import { join } from 'node:path';
import type { Variables } from '../../processes/environment.ts';

const SECRET_NAME =
  /TOKEN(?!IZER)|SECRET|PASSW(OR)?D|PASSPHRASE|CREDENTIAL|API_?KEY|(^|_)(KEYS?|PASS|PAT|AUTH|DSN|COOKIE|JWT|WEBHOOK)(_|$)|._PWD$/i;
/** The user's agents, buses and screens. */
const WAY_OUT =
  /^(SSH_\w+|GPG_AGENT_INFO|DBUS_\w+|DOCKER_HOST|(WAYLAND_)?DISPLAY|XAUTHORITY|XDG_RUNTIME_DIR|\w+_SESSION)$/;
const SECRET_VALUE =
  /:\/\/[^\s/:@]*:[^\s/@]+@|PRIVATE KEY-----|^(gh[oprsu]_|github_pat_|glpat-|sk-|xox[abp]-|AKIA)\S{12}/;

export function isWithheld(name: string, value = ''): boolean {
  return SECRET_NAME.test(name) || WAY_OUT.test(name) || SECRET_VALUE.test(value);
}

export function withoutSecrets(variables: Variables): Variables {
  return Object.fromEntries(Object.entries(variables).filter(([name, value]) => !isWithheld(name, value)));
}

/** Programs outside trust the user's caches, so contained ones get their own. pip, uv, Go and ccache follow the first. */
export function cacheVariables(cache: string): Record<string, string> {
  return {
    XDG_CACHE_HOME: cache,
    npm_config_cache: join(cache, 'npm'),
    npm_config_update_notifier: 'false',
    YARN_CACHE_FOLDER: join(cache, 'yarn'),
    BUN_INSTALL_CACHE_DIR: join(cache, 'bun'),
  };
}
