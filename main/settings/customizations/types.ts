import type { SettingsProblem } from '../../../preload/contract/settings.ts';

/** An entry of a `tools` list. */
export interface Named {
  name: string;
  line: number;
}

interface FromFile {
  path: string;
  inWorkspace: boolean;
  name: string;
  description: string;
}

export interface ToolSet extends FromFile {
  line: number;
  icon?: string;
  tools: Named[];
}

export interface Prompt extends FromFile {
  hint: string;
  agent?: string;
  models: string[];
  /** Missing means the defaults. A list that cannot be read is empty. */
  tools?: Named[];
  body: string;
}

export interface Agent extends FromFile {
  hint: string;
  models: string[];
  /** Missing means the defaults. A list that cannot be read is empty. */
  tools?: Named[];
  /** What it never has, whatever else enables it. A list that cannot be read is `*`. */
  disallowed?: Named[];
  body: string;
  userInvocable: boolean;
}

export interface Instructions extends FromFile {
  body: string;
  /** True for always-on text and applyTo `**`. */
  always: boolean;
  applyTo: string[];
}

interface Skill extends FromFile {
  hint: string;
  body: string;
  userInvocable: boolean;
  modelInvocable: boolean;
}

/** Names are unique in each list but `instructions`, where a file that links reach twice counts once. */
export interface Customizations {
  toolSets: ToolSet[];
  prompts: Prompt[];
  agents: Agent[];
  instructions: Instructions[];
  skills: Skill[];
  problems: SettingsProblem[];
}

/** A file to read. A `rule` is Claude's kind of instruction file, and `alwaysOn` text has no front matter. */
export interface Source {
  kind: 'toolSets' | 'prompt' | 'agent' | 'instructions' | 'rule' | 'alwaysOn' | 'skill';
  path: string;
  inWorkspace: boolean;
}

export function problemAt(file: string, line: number, message: string): SettingsProblem {
  return { file, line, message, suspendsApprovals: false };
}
