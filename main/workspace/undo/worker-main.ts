import { workerData } from 'node:worker_threads';
import { serve } from '../../processes/worker.ts';
import { Engine, type Location } from './engine.ts';

serve(new Engine(workerData as Location));
