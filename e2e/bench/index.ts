import { cpus } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { activity } from './activity.ts';
import { bigChat } from './big-chat.ts';
import { chats } from './chats.ts';
import { codebaseScore } from './codebase-score.ts';
import { codebase } from './codebase.ts';
import { commands } from './commands.ts';
import { customizations } from './customizations.ts';
import { extensions } from './extensions.ts';
import { importing } from './import.ts';
import { language } from './language.ts';
import { longChats } from './long-chats.ts';
import { mcp } from './mcp.ts';
import { models } from './models.ts';
import { pages } from './pages.ts';
import { picker } from './picker.ts';
import { repositories } from './repositories.ts';
import { sandbox } from './sandbox.ts';
import { schemas } from './schemas.ts';
import { search } from './search.ts';
import { settings } from './settings.ts';
import { sideBySide } from './side-by-side.ts';
import { startUp } from './start-up.ts';
import { terminal } from './terminal.ts';
import { toolSearch } from './tool-search.ts';
import { toolSteps } from './tool-steps.ts';
import { undo } from './undo.ts';
import { urls } from './urls.ts';

const { values, positionals } = parseArgs({
  options: {
    commands: { type: 'string' },
    pi: { type: 'string' },
    tools: { type: 'string' },
    folder: { type: 'string' },
    questions: { type: 'string' },
  },
  allowPositionals: true,
});
// The word after `tool-search` is its folder.
const wanted = positionals.filter((_, index) => positionals[index - 1] !== 'tool-search');
const toolSearchFolder = positionals.find((_, index) => positionals[index - 1] === 'tool-search');
const groups: Record<string, () => Promise<void>> = {
  'start-up': startUp,
  steps: () => sideBySide(values.pi),
  tools: toolSteps,
  'big-chat': bigChat,
  'long-chats': longChats,
  terminal,
  sandbox,
  language,
  undo,
  activity,
  chats,
  mcp,
  extensions,
  models,
  picker,
  search,
  codebase,
  pages,
  repositories,
  urls,
  settings,
  customizations,
  import: importing,
  'codebase-score': () => codebaseScore(values.folder, values.questions),
  'tool-search': () => toolSearch(toolSearchFolder && resolve(process.env.INIT_CWD ?? '', toolSearchFolder)),
  schemas: () => schemas(values.tools),
  commands: () => commands(values.commands),
};

const unknown = wanted.find((name) => !(name in groups));
if (unknown) throw new Error(`There is no benchmark "${unknown}". There are: ${Object.keys(groups).join(', ')}.`);

console.log(`${cpus().length} × ${cpus()[0]?.model}, ${process.platform}, Electron ${process.versions.electron}`);
for (const [name, measure] of Object.entries(groups)) {
  if (wanted.length > 0 && !wanted.includes(name)) continue;
  console.log(name);
  await measure();
}
