import { unescape } from 'node:querystring';

const GITHUB_NAME = /^([a-z\d][\w-]*)\/(?!\.+(?:\.git)?$)([\w.-]+?)(?:\.git)?$/i;
const PAGE =
  /(?:^(?:https?:\/\/)?(?:www\.)?github\.com\/[^/]+\/[^/]+|\/-)\/(?:tree|blob|blame|raw|commits?|releases\/tag|tags)\/([^/]+)(?:\/(.+))?/i;

/** The address to clone, from `owner/name`, the address of a page on GitHub, or an http or https git URL. */
export function repositoryUrl(text: string): string {
  const given = text.trim().replace(/^(www\.)?github\.com\//i, 'https://github.com/');
  const url = URL.parse(GITHUB_NAME.test(given) ? `https://github.com/${given}` : given);
  if (!url || !/^https?:$/.test(url.protocol))
    throw new Error('Name a repository as owner/name, or by its http or https address.');
  if (url.username || url.password)
    throw new Error('Only public repositories can be read. Leave the name and password out of the address.');
  if (/^(www\.)?github\.com$/.test(url.host)) {
    const [, owner, name] = GITHUB_NAME.exec(url.pathname.split('/').slice(1, 3).join('/')) ?? [];
    if (!name) throw new Error('This GitHub address names no repository. Give it as owner/name.');
    return `https://github.com/${owner}/${name}`;
  }
  // GitLab's pages are under `/-/`.
  return url.origin + url.pathname.replace(/\/-(\/.*)?$/, '').replace(/(?<!\/)\/+$/, '');
}

/** The branch or tag, and the path, that the address of a page on GitHub or GitLab names. */
export function placeIn(text: string): { ref?: string; path?: string } {
  const [address = ''] = text.trim().split(/[?#]/);
  const [, ref, path] = (PAGE.exec(address) ?? []).map((piece) => piece && unescape(piece));
  return { ref: ref === 'HEAD' ? undefined : ref, path };
}
