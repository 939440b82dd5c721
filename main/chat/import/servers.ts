import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Node } from 'jsonc-parser';
import type { ServerInput } from '../../../preload/contract/mcp.ts';
import { claim, entryOf, inputId, replaceTokens } from '../../mcp/addition.ts';
import { type Configured, configFiles, MAX_SERVERS, readConfig } from '../../mcp/config-file.ts';
import { type Definition, mapTexts } from '../../mcp/definition.ts';
import { warningsOf } from '../../mcp/review.ts';
import { secretsInInput, tokensIn } from '../../mcp/tokens.ts';
import { namesOf } from '../../mcp/variables.ts';
import { properties, readJsonc } from '../../settings/jsonc-file.ts';
import { ALREADY_HERE, type Changes, type Findings, mistake, type Planned, sameAsIn, whyClosed } from './findings.ts';
import { labelOf, type Source } from './sources.ts';

type Input = Changes['server']['inputs'][number];

const INPUT = /\$\{input:([^{}]+)\}/g;
const HOME = '${userHome}';
const WITHOUT_EFFECT = ['dev', 'sandbox', 'sandboxEnabled', 'auth'];

/** Before it had mcp.json, VS Code kept servers in its settings. */
function inSettings(root: Node | undefined): [string, Node][] {
  return properties(root).flatMap(([key, node]): [string, Node][] => {
    if (key === 'mcp') return properties(node);
    return /^mcp\.(servers|inputs)$/.test(key) ? [[key.slice('mcp.'.length), node]] : [];
  });
}

/** A real password, unlike one in a README, may be short or hold spaces, and so not look like a token. */
const replaceSecrets: typeof replaceTokens = (text, field, by) =>
  /(password|passwd|passphrase|secret)$/i.test(field) && /^(?!-|(true|false)$)(?!.*\$\{)./s.test(text)
    ? by(field, text)
    : replaceTokens(text, field, by);

/** What importing leaves as it is, by which a server that has been imported is known again. */
function essenceOf(server: Definition): unknown {
  const placeless = 'cwd' in server && server.cwd === HOME ? { ...server, cwd: undefined } : server;
  const blank = mapTexts(placeless, (text, field) =>
    replaceSecrets(text, field, () => '${input:_}').replace(INPUT, '$_'),
  );
  return JSON.parse(JSON.stringify(blank));
}

function declare({ id, description, password, default: preset, options: listed }: ServerInput): Input {
  const holdsTokens = listed?.some(({ label, value }) => tokensIn(`${label} ${value}`, '').length > 0);
  const options = holdsTokens ? undefined : listed;
  const isSecret = preset !== undefined && secretsInInput({ id, password }, preset).some(Boolean);
  const type = options ? 'pickString' : 'promptString';
  return {
    input: {
      type,
      id,
      description,
      password: password || isSecret || holdsTokens,
      default: isSecret ? undefined : preset,
      options,
    },
    value: isSecret ? preset : undefined,
  };
}

/**
 * Turns tokens into inputs. A source's own inputs get ids that are free, so that none is given another's secret.
 * `shared` holds those of the source's file, which several of its servers may use.
 */
function protect(
  name: string,
  server: Definition,
  file: { declared: ServerInput[]; shared: Map<string, Input> },
  ids: Set<string>,
): { server: Definition; inputs: Input[] } {
  const used = new Set<Input>();
  const tokens = new Map<string, Input>();
  const refer = (known: Map<string, Input>, key: string, make: () => Input): string => {
    const found = known.get(key) ?? make();
    known.set(key, found);
    used.add(found);
    return `\${input:${found.input.id}}`;
  };
  const safe = mapTexts(server, (text, field) => {
    const renamed = text.replace(INPUT, (_whole, id: string) =>
      refer(file.shared, id, () => {
        const declared = file.declared.find((input) => input.id === id) ?? { id, description: '', password: true };
        const { input, value } = declare(declared);
        return { input: { ...input, id: claim(id, ids) }, value };
      }),
    );
    return replaceSecrets(renamed, field, (label, token) =>
      refer(tokens, token, () =>
        declare({ id: claim(inputId(name, label), ids), description: label, password: true, default: token }),
      ),
    );
  });
  return { server: safe, inputs: [...used] };
}

/** Gives a function that plans the servers of one source after another. */
export function serversPlanner(userData: string): (source: Source) => Findings {
  const target = configFiles(userData, null)[0] as string;
  const own = readConfig(target);
  const closed = whyClosed(target);
  const names = new Set(own.names);
  const ids = new Set([
    ...own.inputs.map(({ id }) => id),
    // By the text, since an entry with a mistake may use an input too.
    ...[...readJsonc(target).text.matchAll(INPUT)].map(([, id = '']) => id),
    ...own.servers.flatMap(({ definition }) => namesOf(definition, 'input')),
  ]);
  const known = own.servers.map(({ name, definition }) => ({
    name,
    essence: essenceOf(definition),
    why: ALREADY_HERE,
  }));

  const obstacle = ({ name, definition }: Configured): string | undefined => {
    const essence = essenceOf(definition);
    const twin = known.find(
      (other) =>
        [other.name, other.name.replace(/-\d+$/, '')].includes(name) && isDeepStrictEqual(other.essence, essence),
    );
    return (
      twin?.why ?? closed ?? (names.size < MAX_SERVERS ? undefined : `Belay holds ${MAX_SERVERS} servers at most.`)
    );
  };

  const planFile = (source: Source, file: string, sectionsOf: typeof properties): Findings => {
    const { servers, inputs: declared, problems } = readConfig(file, sectionsOf);
    const entries = new Map(sectionsOf(readJsonc(file).root).flatMap(([, section]) => properties(section)));
    const found: Findings = { items: [], leftOut: problems.map(mistake) };
    const shared = new Map<string, Input>();
    for (const configured of servers) {
      const { name: wanted, definition } = configured;
      const why = obstacle(configured);
      if (why) {
        found.leftOut.push({ what: `Server ${wanted}`, why });
        continue;
      }
      const name = claim(wanted, names);
      const isLocal = definition.type === 'stdio';
      const placed = isLocal && source.startsInHome ? { ...definition, cwd: definition.cwd ?? HOME } : definition;
      const { server, inputs } = protect(name, placed, { declared, shared }, ids);
      const cautions = [
        ...(name === wanted ? [] : [`A different server has the name ${wanted}.`]),
        ...properties(entries.get(wanted))
          .filter(([key, node]) => WITHOUT_EFFECT.includes(key) && node.value !== false)
          .map(([key]) => `Belay has no “${key}”, so the server would run without it.`),
      ];
      const change = { group: own.group, entry: entryOf(server), inputs };
      found.items.push({
        kind: 'server',
        name,
        target,
        text: textOf(name, change),
        slot: `server ${name}`,
        widens: server.disabled
          ? undefined
          : isLocal
            ? 'Starts a program that runs as you'
            : 'Connects to this address',
        notes: [...cautions, ...inputs.map(noteOn), ...warningsOf(server, ['env', 'config'])],
        ticked: cautions.length === 0,
        change,
      } satisfies Planned);
      known.push({ name, essence: essenceOf(definition), why: sameAsIn(labelOf(source)) });
    }
    return found;
  };

  return (source) => {
    const settings = join(source.folder, 'settings.json');
    const current = planFile(source, source.serversFile, properties);
    if (!source.isEditor || readJsonc(settings).error) return current;
    const older = planFile(source, settings, inSettings);
    return { items: [...current.items, ...older.items], leftOut: [...current.leftOut, ...older.leftOut] };
  };
}

function textOf(name: string, { entry, inputs }: Changes['server']): string {
  const lines = inputs.map(({ input }) => `  ${JSON.stringify(input, null, 1).replace(/\n */g, ' ')}`);
  const server = `${JSON.stringify(name)}: ${JSON.stringify(entry, null, 2)}`;
  return lines.length > 0 ? `${server}\n"inputs": [\n${lines.join(',\n')}\n]` : server;
}

function noteOn({ input: { id }, value }: Input): string {
  return value ? `The token for ${id} stays out of the file.` : `You will be asked for ${id}.`;
}
