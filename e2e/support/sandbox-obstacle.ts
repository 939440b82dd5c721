import { join } from 'node:path';
import { findPrograms } from '../../main/terminal/sandbox/obstacle.ts';
import { messageOf } from '../../preload/contract/errors.ts';

/** Why this machine cannot contain a command. The tests that need containment are skipped with it. */
export const obstacle = await findPrograms(join(import.meta.dirname, 'none'), process.env).then(() => '', messageOf);
