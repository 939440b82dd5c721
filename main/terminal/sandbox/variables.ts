import { join } from 'node:path';
import type { Variables } from '../../processes/environment.ts';

const SECRET_NAME =
  /TOKEN(?!IZER)|SECRET|PASSW(OR)?D|PASSPHRASE|CREDENTIAL|(API|ACCESS|PRIVATE|SIGNING)_?KEY|(^|_)(KEYS?|PASS|PAT|AUTH|AUTHORIZATION|BEARER|DSN|COOKIE|JWT|WEBHOOK)(_|$)|._PWD$/i;
/** The user's agents, buses and screens. */
const WAY_OUT =
  /^(SSH_\w+|GPG_AGENT_INFO|DBUS_\w+|DOCKER_HOST|(WAYLAND_)?DISPLAY|XAUTHORITY|XDG_RUNTIME_DIR|\w+_SESSION)$/;
/** They often carry a header with a token, and git fails if only some of them are there. */
const GIT_SETTINGS = /^GIT_CONFIG_(COUNT|KEY_\d+|VALUE_\d+)$/;
const SECRET_VALUES = [
  /:\/\/[^\s/:@]*:[^\s/@]+@|PRIVATE KEY-----/,
  /(^|:\/\/)(gh[oprsu]_|github_pat_|glpat-|sk-|[sr]k_live_|hf_|xox[abp]-|AKIA|AIza|eyJ)\S{12}/,
  /\b(authorization[:=]|bearer \S{8}|(password|accountkey|api[-_]?key|token)=\S)/i,
];

export function isWithheld(name: string, value = ''): boolean {
  return (
    [SECRET_NAME, WAY_OUT, GIT_SETTINGS].some((pattern) => pattern.test(name)) ||
    SECRET_VALUES.some((pattern) => pattern.test(value))
  );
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
