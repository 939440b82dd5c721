import { resolve } from 'node:path';
import { PageReader } from '../../main/web/reading/reader.ts';
import { median, print } from './measure.ts';

const SIZES = { '50 KB': 50_000, '500 KB': 500_000, '5 MB': 5_000_000 };
const PART_SIZE = 20_000;

/** Each gives one more piece of a page. */
const SHAPES: Record<string, (index: number) => string> = {
  Documentation: (index) =>
    `<section><h2>Option ${index}</h2><p>Sets how <a href="../orders.html#o${index}">an order</a> is <em>kept</em> ` +
    `when <code>retry${index}</code> is on, and for how long.</p><ul><li>First<li>Second</ul>` +
    `<pre class="language-js"><span class="k">const</span> order = load(${index});\n  save(order);</pre>` +
    `<table><tr><th>Name<th>Default<tr><td>limit<td>${index}</table></section>`,
  'One table': (index) => `${index ? '' : '<table>'}<tr><td>${index}<td><a href="/${index}">Row</a><td>Some words`,
  'Tags never closed': (index) => `<div><b>Level ${index} </i>`,
  'A style rule for each paragraph': (index) =>
    `<style>body .c${index}{display:none}</style><p class="c${index}">Paragraph ${index}</p><p>Shown</p>`,
};

function pageOf(shape: (index: number) => string, size: number): Uint8Array {
  let html = '<!doctype html><body><h1>Needle</h1>';
  for (let index = 0; html.length < size; index++) html += shape(index);
  return Buffer.from(html);
}

async function timed(job: () => unknown, count: number): Promise<number> {
  const times: number[] = [];
  for (let run = 0; run < count; run++) {
    const started = performance.now();
    await job();
    times.push(performance.now() - started);
  }
  return median(times);
}

export async function pages() {
  const reader = new PageReader(resolve('out/main/pages.js'));
  const { signal } = new AbortController();
  async function read(bytes: Uint8Array, query?: string) {
    const download = { url: 'https://example.com/docs/page.html', contentType: 'text/html', bytes };
    const { parts, hidden } = await reader.read(download, query, PART_SIZE, signal);
    const [first = ''] = parts;
    if (!first.startsWith('# Needle')) throw new Error(`The page gave: ${first.slice(0, 500)}`);
    await reader.hiddenIn(first, hidden, signal);
  }
  try {
    print('First page, with the start of the worker', await timed(() => read(pageOf(String, 0)), 1), 'ms');
    for (const [name, shape] of Object.entries(SHAPES))
      for (const [label, size] of Object.entries(SIZES)) {
        const bytes = pageOf(shape, size);
        print(`${name}, ${label}`, await timed(() => read(bytes), 3), 'ms');
        if (name !== 'Documentation') continue;
        print(`The same with a query, ${label}`, await timed(() => read(bytes, 'order limit'), 3), 'ms');
      }
  } finally {
    await reader.close();
  }
}
