import { join } from 'node:path';
import type { Files, Scratch } from './scratch.ts';

export const TOKEN = 'ghp_Zq81LmN4vB7xK2pW9sD3fG6hJ0aC5eR8tY1u';

/** Where each system keeps apps' settings, from the home folder. */
export const CONFIG = { linux: '.config', darwin: 'Library/Application Support', win32: 'AppData/Roaming' };

export function writeIn(scratch: Scratch, folder: string, files: Files) {
  scratch.write(
    Object.fromEntries(Object.entries(files).map(([name, text]) => [join(scratch.home, folder, name), text])),
  );
}

/** By their paths from the folder of apps' settings. No server here can start. */
export const OTHER_APPS = {
  'Code/User/settings.json': `{
  // Mine
  "editor.fontSize": 15,
  "workbench.colorTheme": "Solarized",
  "chat.editor.fontSize": 13,
  "chat.tools.global.autoApprove": true,
  "chat.agent.maxRequests": 40,
  "chat.tools.terminal.autoApprove": { "make": true, "git push": false },
  "mcp": { "servers": { "older": { "command": "belay-test-older" } } },
}`,
  'Code/User/mcp.json': JSON.stringify({
    servers: { github: { command: 'belay-test-github', env: { GITHUB_TOKEN: TOKEN } } },
  }),
  'Code/User/prompts/review.prompt.md': '---\r\ndescription: Review\r\n---\r\nReview the changes.\r\n',
  'Code/User/prompts/mine.toolsets.jsonc': '// Reads only\n{ "reader": { "tools": ["search"] } }\n',
  'Code/User/prompts/planner.agent.md': 'Plan first.\n',
  'Code/User/prompts/style.instructions.md': '---\napplyTo: "**"\n---\nBe brief.\n',
  'Claude/claude_desktop_config.json':
    '{\n"mcpServers": {\n"notes": { "command": "belay-test-notes" },\n"bad": { "args": 1 }\n}}',
};
