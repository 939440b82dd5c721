import { join } from 'node:path';
import { runApplication } from './desktop/application.ts';

runApplication(join(import.meta.dirname, '..'));
