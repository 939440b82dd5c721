import { join } from 'node:path';
import { createBackend } from './chat/backend.ts';
import { runApplication } from './desktop/application.ts';

runApplication(join(import.meta.dirname, '..'), createBackend);
