import type { Argument, Usage } from '../usage.ts';
import { globFor, sweepOf } from './paths.ts';

/** `/F`, `/G` and `/D` are left out, since they name more files. */
const FLAGS = /^[/-][beilmnoprsvx]+$/i;
const PHRASE = /^[/-]c:./i;

export function findstrUsage(args: readonly Argument[]): Usage {
  const rule = 'findstr';
  const known = args.filter((arg) => arg !== undefined);
  const firstOperand = known.findIndex((arg) => !FLAGS.test(arg) && !PHRASE.test(arg));
  const options = firstOperand < 0 ? known : known.slice(0, firstOperand);
  const operands = known.slice(options.length);
  if (known.length < args.length || operands.some((arg) => /^[/-]/.test(arg)))
    return { rule, doubt: 'An argument is not known to be harmless', paths: [{ access: 'read', path: undefined }] };
  const recurses = options.some((option) => FLAGS.test(option) && /s/i.test(option));
  const usage = { rule, paths: [], sweeps: [] } as Required<Pick<Usage, 'rule' | 'paths' | 'sweeps'>>;
  for (const file of operands.slice(options.some((option) => PHRASE.test(option)) ? 0 : 1)) {
    const cut = Math.max(file.lastIndexOf('/'), file.lastIndexOf('\\')) + 1;
    const [folder, name] = [file.slice(0, cut) || '.', file.slice(cut)];
    if (/[*?:]/.test(folder.replace(/^[a-z]:/i, '')) || name.includes(':'))
      usage.paths.push({ access: 'read', path: undefined });
    else if (!recurses && !/[*?]/.test(name)) usage.paths.push({ access: 'read', path: file });
    else {
      const sweep = sweepOf(folder, [globFor(name, true)]);
      usage.sweeps.push(recurses ? sweep : { ...sweep, flags: [...sweep.flags, '--max-depth=1'] });
    }
  }
  return usage;
}
