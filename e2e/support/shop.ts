import type { Step } from './providers/server.ts';

/** A small project with one failing test. */
export const shop = {
  'package.json': '{ "name": "shop-api", "type": "module" }\n',
  'src/cart.js': `export function total(items, discount) {
  const sum = items.reduce((all, item) => all + item.price * item.count, 0);
  return applyDiscount(round(sum), discount);
}

const applyDiscount = (amount, rate) => amount * (1 - rate);
const round = (amount) => Math.round(amount * 100) / 100;
`,
  'test/cart.js': `import { total } from '../src/cart.js';

const received = total([{ price: 19.99, count: 1 }], 0.1);
if (received === 17.99) console.log('\\x1b[32mPASS\\x1b[0m rounds a discounted total');
else console.log(\`\\x1b[31mFAIL\\x1b[0m rounds a discounted total\\n     expected 17.99, received \${received}\`);
process.exitCode = received === 17.99 ? 0 : 1;
`,
};

/** A model that finds the fault, mends it and checks its work. */
export const fixTheCart: Step[] = [
  {
    reasoning: 'Find where the discount is applied first.',
    calls: [
      ['grep_search', { query: 'applyDiscount' }],
      ['read_file', { filePath: 'src/cart.js' }],
      ['read_file', { filePath: 'test/cart.js' }],
    ],
  },
  { calls: [['run_in_terminal', { command: 'node test/cart.js', explanation: 'See how the test fails.' }]] },
  {
    text: 'The discount is applied after rounding in `src/cart.js:3`, so fractions of a cent survive. I’ll round last.',
    calls: [
      [
        'replace_string_in_file',
        {
          filePath: 'src/cart.js',
          oldString: 'applyDiscount(round(sum), discount)',
          newString: 'round(applyDiscount(sum, discount))',
        },
      ],
    ],
  },
  {
    calls: [
      ['run_in_terminal', { command: 'node test/cart.js', explanation: 'Run the test again to confirm the fix.' }],
    ],
  },
  { text: 'The test passes now:\n\n```js\nreturn round(applyDiscount(sum, discount));\n```' },
];
