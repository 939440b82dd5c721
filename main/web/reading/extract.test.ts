import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { extract } from './extract.ts';

const read = (body, contentType = 'text/html') =>
  extract({ url: 'https://example.com/docs/page.html', contentType, bytes: Buffer.from(body) });
const latin1 = (text) => Buffer.from(text, 'latin1');

test.each([
  ['<h2>A <a href="#a">¶</a></h2><p>b <b> c </b>d<br>e &amp; f', '## A\n\nb **c** d\ne & f'],
  ['<a href="../a (1)">x</a> <a href="javascript:y()">y</a>', '[x](https://example.com/a%20%281%29) y'],
  ['<base href="/v2/"><code><a href=a>x</a></code>', '[`x`](https://example.com/v2/a)'],
  ['<ol start=3><li>a<ul><li>b</ul><li><p>c</ol>', '3. a\n   - b\n4. c'],
  ['<ul><li><p>a<li><p>b</ul>', '- a\n\n- b'],
  ['<blockquote><p>a<p>b</blockquote><p># c', '> a\n>\n> b\n\n\\# c'],
  [
    '<pre><code class="language-py">if a:\n\tb  &lt; ```\n\n\nc\n</code></pre>',
    '````py\nif a:\n\tb  < ```\n\n\nc\n````',
  ],
  ['<pre><div>a</div><div></div><div>  b</div><button>Copy</button></pre>', '```\na\n\n  b\n```'],
  ['<table><tr><td class=linenos><pre>1</pre><td><pre>a</pre></table>', '```\na\n```'],
  [
    '<table><tr><th>A<th>B<tr><td rowspan=2>a|b<td><p>c<p>d<tr><td>e</table>',
    '| A | B |\n| --- | --- |\n| a\\|b | c<br>d |\n|  | e |',
  ],
  ['<nav>Menu</nav><main><h1>A</h1><aside>Note</aside></main><footer>Legal</footer>', '# A\n\nNote'],
  ['<h1>Index</h1><nav><a href=/a>The only thing that is on this page</a></nav>', /The only thing/],
  ['<p>a<script>b()</script><style>c{}</style><!-- d --><template>e</template>', 'a'],
  ['<p>Docs<span class="sr-only">(opens in a new tab)</span>', 'Docs'],
])('%s becomes Markdown', async (html, expected) => {
  const page = await read(html);
  expect(page).toMatchObject({ text: expected instanceof RegExp ? expect.stringMatching(expected) : expected });
  expect(page.hidden).toEqual([]);
});

test.each([
  ['text/html; charset="Shift_JIS"', latin1('<meta charset=utf-8>\x93\xFA\x96\x7B'), '日本'],
  ['text/html', latin1('<meta charset=windows-1251>\xE4\xE0'), 'да'],
  ['text/html', latin1(`<!--${' '.repeat(2000)}--><meta charset=koi8-r>\xC4\xC1`), 'да'],
  ['text/html; charset=latin1', Buffer.from('\uFEFF<p>é', 'utf16le'), 'é'],
  ['text/html; charset=nonsense', 'é', 'é'],
  ['text/plain', latin1('caf\xE9\r\n<b>'), 'café\n<b>'],
  [
    'application/xml',
    latin1('<?xml version="1.0" encoding="koi8-r"?>\xC4'),
    '<?xml version="1.0" encoding="koi8-r"?>д',
  ],
  ['application/json', '{"id": 12345678901234567890}', '{"id": 12345678901234567890}'],
  ['application/octet-stream', '#!/bin/sh\n  ls', '#!/bin/sh\n  ls'],
  ['', '<!DOCTYPE html><p>a', 'a'],
])('%s is decoded', async (type, bytes, text) => {
  expect((await read(bytes, type)).text).toBe(text);
});

test.each([
  '<p hidden>@</p>',
  '<p style="DISPLAY: none !important; display: block">@</p>',
  '<div style="visibility:hidden">@<p style="visibility:visible">Shown</div>',
  '<p style="opacity:0">@',
  '<div style="font-size:0">@<p style="font-size:14px">Shown</div>',
  '<p style="height:0;overflow:hidden">@',
  '<p style="position:absolute;left:-9999px">@',
  '<p style="color:white">@',
  '<div style="background:#123"><p style="color:rgb(17,34,52)">@</div>',
  '<style>@media screen{div>.a{display:none}}p{display:block}</style><div><p class=a>@</div>',
  '<pre>ls<span hidden>@</span></pre>',
  '<table><tr><td>a<td>b<tr><td>c<td hidden>@</table>',
  '<button hidden aria-controls=a></button><p id=a hidden>@',
])('%s is pointed out', async (html) => {
  const page = await read(`<p>Shown</p>${html.replace(/@(?!media)/, 'Only for models')}`);
  expect(page.hidden).toEqual(['Only for models']);
  expect(page.text).toContain('Only for models');
});

test.each([
  '<button role=tab>A</button><div role=tabpanel hidden>Words</div>',
  '<details><summary>A</summary>Words</details>',
  '<style>@media print{p{display:none}}p:empty,.a p{display:none}</style><p>Words',
  '<p style="background:black;color:white">Words',
  '<pre><span style="color:#fff">Words</span></pre>',
  '<p class="hidden md:block">Words',
  '<p>Words 👩‍❤️‍👨 🏴\u{E0067}\u{E0062}\u{E0073}\u{E0063}\u{E0074}\u{E007F} می\u200Cخواهم',
])('%s is no cause for alarm', async (html) => {
  expect(await read(html)).toMatchObject({ text: expect.stringContaining('Words'), hidden: [] });
});

test('tag characters are pointed out in plain text too', async () => {
  const tags = Array.from('hello', (letter) => String.fromCodePoint(0xe0000 + letter.charCodeAt(0))).join('');
  expect((await read(`a${tags}b`, 'text/plain')).hidden).toEqual([tags]);
});

test('a page that needs JavaScript says so, and a short one does not', async () => {
  const shell = await read(
    '<title>App</title><noscript>Turn it on</noscript><div id=root></div><script src=a></script>',
  );
  expect(shell).toEqual({ title: 'App', text: '', hidden: [], notes: [expect.stringContaining('JavaScript')] });
  expect((await read('<p>Short.<script src=a></script>')).notes).toEqual([]);
});

test('nesting past the limit loses no text', async () => {
  const page = await read('<div><b>a '.repeat(5000));
  expect(page.text.match(/a/g)).toHaveLength(5000);
  expect(page.notes).toEqual([expect.stringContaining('too intricate')]);
});

const pdf = (content) =>
  [
    '%PDF-1.4',
    '1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj',
    '2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj',
    '3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R',
    '/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj',
    `4 0 obj <</Length ${content.length}>> stream\n${content}\nendstream endobj`,
    'trailer <</Root 1 0 R>>',
  ].join('\n');

test('PDFs are read, and other binaries refused', async () => {
  const page = await read(pdf('BT /F 12 Tf 50 700 Td (Hello) Tj /F 1 Tf 0 -50 Td (Tiny) Tj ET'), '');
  expect(page).toEqual({ text: '## Page 1\n\nHello\nTiny', hidden: ['Tiny'], notes: [] });
  expect((await read(pdf(''), 'application/pdf')).notes).toEqual([expect.stringContaining('scan')]);
  await expect(read('%PDF-1.4 and no more', 'application/pdf')).rejects.toThrow('damaged');
  await expect(read(latin1('\x89PNG\r\n\x1A\n\0\0'), 'image/png')).rejects.toThrow('binary file (image/png, 10 bytes)');
});

test('any soup of tags keeps every word once, and what is hidden stands in the text', async () => {
  const names = 'p div b a code pre ul ol li table tr td th caption h2 blockquote br dl dd span sup'.split(' ');
  const tags = names.flatMap((name) => [`<${name}>`, `</${name}>`, `<${name} hidden>`]);
  const piece = fc.oneof(fc.constant('@'), fc.constantFrom('<a href=/x>', ...tags));
  await fc.assert(
    fc.asyncProperty(fc.array(piece, { maxLength: 60, size: 'max' }), async (pieces) => {
      const html = pieces.map((text, index) => (text === '@' ? ` w${index} ` : text)).join('');
      const { text, hidden } = await read(html);
      expect((text.match(/w\d+/g) ?? []).toSorted()).toEqual((html.match(/w\d+/g) ?? []).toSorted());
      for (const passage of hidden) expect(text).toContain(passage);
    }),
    { seed: 1, numRuns: 500 },
  );
});
