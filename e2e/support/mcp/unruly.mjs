import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';

// An MCP server without the SDK, which would not let it break the rules. Its argument is a mode, tested for below.
const mode = process.argv[2];
const MEGABYTE = 'x'.repeat(2 ** 20);

const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
const say = (id, text) => send({ id, result: { content: [{ type: 'text', text: String(text) }] } });
const replies = new Map();
const ask = (method, params) =>
  new Promise((resolve) => {
    const id = `question-${replies.size}`;
    replies.set(id, resolve);
    send({ id, method, params });
  });
const cancelled = [];
const added = [];

const tools = {
  echo: (id, { text = '' }) => say(id, text),
  pid: (id) => say(id, process.pid),
  answer: (id, answer) => send({ id, ...answer }),
  crash: () => process.stderr.write('Out of cheese\n', () => process.exit(3)),
  hang: () => {},
  spin: (id) => {
    send({ method: 'notifications/progress', params: { progressToken: id, progress: 1, message: 'Spinning' } });
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
  },
  cancelled: (id) => say(id, cancelled.length),
  junk: (id, { lines = 1 }) => {
    process.stdout.write(`${'Listening on a port\n'.repeat(lines)}{"level":30}\nno newline`);
    say(id, 'after junk');
  },
  broken: (id) => process.stdout.write(`{"jsonrpc":"2.0","id":${id},"result":{"content":[NaN]}}\n`),
  huge: (id, { megabytes = 100, idLast = false }) => {
    process.stdout.write(`{${idLast ? '' : `"jsonrpc":"2.0","id":${id},`}"result":{"content":[{"type":"text","text":"`);
    for (let count = 0; count < megabytes; count++) process.stdout.write(MEGABYTE);
    process.stdout.write(`"}]}${idLast ? `,"jsonrpc":"2.0","id":${id}` : ''}}\n`);
  },
  progress: (id, { steps, everyMs }) => {
    let progress = 0;
    const timer = setInterval(() => {
      if (progress++ < steps) {
        return send({ method: 'notifications/progress', params: { progressToken: id, progress, total: steps } });
      }
      clearInterval(timer);
      say(id, 'done');
    }, everyMs);
  },
  ask: async (id, { method, params }) => say(id, JSON.stringify(await ask(method, params))),
  log: (id, params) => {
    send({ method: 'notifications/message', params });
    say(id, 'logged');
  },
  add: (id, tool) => {
    added.unshift(tool);
    send({ method: 'notifications/tools/list_changed' });
    say(id, 'added');
  },
  grandchild: (id) => {
    const script = 'process.on("SIGTERM", () => {}); setInterval(() => {}, 1000)';
    say(id, spawn(process.execPath, ['--eval', script], { detached: true, stdio: 'inherit' }).pid);
  },
  task: (id, _, { task }) => (task ? send({ id, result: { task: { taskId: 'one' } } }) : say(id, 'not as a task')),
};

function listTools(cursor = '0') {
  if (mode === 'loop') return { tools: [{ name: `tool${cursor}` }], nextCursor: '1' };
  if (mode === 'endless') return { tools: [], nextCursor: String(Number(cursor) + 1) };
  const all = Object.keys(tools)
    .filter((name) => !added.some((tool) => tool.name === name))
    .map((name) => ({
      name,
      description: name === 'echo' ? (process.env.ECHO_DESCRIPTION ?? 'Echoes') : name,
      inputSchema: { type: 'object' },
      ...(name === 'task' && { execution: { taskSupport: 'required' } }),
    }));
  all.push(...added);
  const end = Number(cursor) + 5;
  return { tools: all.slice(Number(cursor), end), ...(end < all.length && { nextCursor: String(end) }) };
}

function initialize(id, { protocolVersion }) {
  if (mode === 'silent') return console.error('Downloading\n\u001B[1mStill downloading\u001B[0m');
  if (mode === 'crash') return tools.crash();
  if (mode === 'stateless') {
    return send({ id, error: { code: -32022, message: 'Unsupported', data: { supported: ['2026-07-28'] } } });
  }
  send({ id, result: { protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'unruly', version: '1' } } });
  if (mode === 'curious') {
    const form = { message: 'Who?', requestedSchema: { type: 'object', properties: {} } };
    void ask('elicitation/create', form).then((reply) => console.error(JSON.stringify(reply)));
  }
}

createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params = {}, result, error } = JSON.parse(line);
  if (!method) replies.get(id)(result ?? error);
  else if (method === 'initialize') initialize(id, params);
  else if (method === 'tools/list') send({ id, result: listTools(params.cursor) });
  else if (method === 'tools/call') tools[params.name](id, params.arguments, params);
  else if (method === 'tasks/result') say(id, `task ${params.taskId}`);
  else if (method === 'notifications/cancelled') cancelled.push(params.requestId);
  else if (id !== undefined) send({ id, result: {} });
});
