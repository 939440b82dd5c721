import { buildIfStale } from './setup/build.mjs';
import { runBuilder } from './setup/builder.mjs';
import { prepare } from './setup/prepare.mjs';
import { main } from './setup/run.mjs';

await main(async () => {
  await prepare();
  await buildIfStale();
  return runBuilder(process.argv.slice(2));
});
