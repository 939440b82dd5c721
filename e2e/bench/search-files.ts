import type { Files } from '../support/scratch.ts';

export const SIZES = [5000, 50_000];

const COMMON = 'order user price cart item total check load save send parse route token cache queue retry'.split(' ');
const SYLLABLES = 'ba ce di fo gu ha je ki lo mu na pe ri so tu va'.split(' ');

/** Source-like files of about 2 KB, the same on every run. A few words are in most files, and most words in a few. */
export function generatedFiles(count: number): Files {
  let seed = 1;
  const random = () => (seed = (seed * 48_271) % 0x7f_ff_ff_ff) / 0x7f_ff_ff_ff;
  const word = () => {
    const rank = Math.floor((count * 4) ** random()) - 1;
    return COMMON[rank] ?? rank.toString(16).replace(/./g, (digit) => SYLLABLES[parseInt(digit, 16)] ?? '');
  };
  const name = () => word() + word().replace(/^./, (letter) => letter.toUpperCase());
  const definition = () =>
    `/** ${word()} the ${word()} of a ${word()}. */\nexport function ${name()}(${word()}: string) {\n` +
    `  const ${name()} = ${name()}(${word()}, ${word()});\n  return ${name()}.${word()};\n}\n\n`;
  const files: Files = {};
  for (let index = 0; index < count - 1; index++)
    files[`src/${index % 20}/${Math.floor(index / 500)}/${word()}-${index}.ts`] = Array.from(
      { length: 10 },
      definition,
    ).join('');
  files['src/needle.ts'] = 'export function refundOrder(expiredVoucher: string) {}\n';
  return files;
}
