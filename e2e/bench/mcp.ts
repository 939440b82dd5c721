import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { everythingOverStdio } from '../support/mcp/servers.ts';
import { createScratch } from '../support/scratch.ts';
import { median, print, steps, withWindow } from './measure.ts';
import { measureLaunch } from './start-up.ts';
import { cacheServers, configureServers } from './stored.ts';

const SERVERS = 20;
const LAUNCHES = 9;

/** The server's own time, as the SDK's bare client sees it. */
async function bareCall(message: string): Promise<number> {
  const client = new Client({ name: 'floor', version: '1' });
  await client.connect(new StdioClientTransport({ ...everythingOverStdio(), stderr: 'ignore' }));
  const times = [];
  for (let run = 0; run < 150; run++) {
    const began = performance.now();
    await client.callTool({ name: 'echo', arguments: { message } });
    times.push(performance.now() - began);
  }
  await client.close();
  return median(times);
}

function withServers(count: number) {
  const scratch = createScratch();
  configureServers(scratch, count);
  scratch.write({ 'small.txt': 'text' });
  return scratch;
}

export async function mcp() {
  await withWindow(
    {},
    async (bench) => {
      print('A read step', median(await steps(bench, 150, ['read_file', { filePath: 'small.txt' }], /text/)), 'ms');
      for (const [name, message] of [
        ['2 bytes', 'hi'],
        ['10 KB', 'word '.repeat(2000)],
      ] as const) {
        const step = median(await steps(bench, 150, ['mcp_s0_echo', { message }], /Echo: /));
        print(`An MCP step with ${name}, beside the server's own time`, step, 'ms', await bareCall(message));
      }
    },
    withServers(1),
  );

  const [many, none] = [withServers(SERVERS), withServers(0)];
  for (const scratch of [many, none]) scratch.configure('http://127.0.0.1:9/v1');
  await cacheServers(many, SERVERS);
  await measureLaunch(none);
  const runs = [];
  for (let run = 0; run < LAUNCHES; run++)
    runs.push([(await measureLaunch(many)).time, (await measureLaunch(none)).time] as const);
  print(
    `Launch with ${SERVERS} servers, beside none`,
    median(runs.map(([time]) => time)),
    'ms',
    median(runs.map(([, time]) => time)),
  );
  many.remove();
  none.remove();
}
