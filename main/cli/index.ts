import { check } from './check.ts';

// A reader such as `head` may leave early.
process.stdout.on('error', () => process.exit(2));
process.exitCode = await check(process.argv.slice(2), process);
