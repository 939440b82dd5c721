import type { ServerResponse } from 'node:http';
import { serveHttp } from './loopback.ts';

type Route = string | ((response: ServerResponse) => unknown);

export const redirect =
  (location: string): Route =>
  (response) =>
    response.writeHead(302, { location }).end();

/** A site on loopback. A string is the body of an HTML page. Routes can be added once the port is known. */
export async function startSite(routes: Record<string, Route> = {}) {
  const server = await serveHttp((request, response) => {
    const route = routes[new URL(request.url ?? '', 'http://site').pathname];
    if (typeof route === 'function') return void route(response);
    response.writeHead(route === undefined ? 404 : 200, { 'content-type': 'text/html; charset=utf-8' });
    response.end(`<!doctype html><title>Guide</title><main>${route ?? 'Words of the error page'}</main>`);
  });
  return { ...server, routes, paths: () => server.requests.map(({ url }) => url) };
}
