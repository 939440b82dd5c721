import { isDeepStrictEqual } from 'node:util';
import { type ExternalTool, type Origin, sameUntilChanged } from '../../tools/external.ts';
import { type Definition, type Known, readCache, writeCache } from './cache.ts';
import { reason } from './failures.ts';
import type { Log } from './log.ts';

interface MemoryOptions {
  origin: Origin;
  cacheFile: string;
  log: Log;
  bind: (definition: Definition) => ExternalTool['call'];
  onChange: () => void;
}

/** What a server last offered, in this run or an earlier one. Its tools stay the same objects until they change. */
export class Memory {
  readonly #options: MemoryOptions;
  readonly #steady = sameUntilChanged<ExternalTool>();
  #known: Known | undefined;
  #byName = new Map<string, { definition: Definition; tool: ExternalTool }>();
  #tools: readonly ExternalTool[] | undefined;
  #saved: Promise<void> | undefined;

  constructor(options: MemoryOptions) {
    this.#options = options;
  }

  get known(): Known {
    return this.#known ?? this.#adopt(readCache(this.#options.cacheFile));
  }

  get tools(): readonly ExternalTool[] | undefined {
    return this.known.listing && this.#tools;
  }

  get saved(): Promise<void> | undefined {
    return this.#saved;
  }

  definitionOf(name: string): Definition | undefined {
    return this.#byName.get(name)?.definition;
  }

  update(change: Partial<Known>): void {
    const known = { ...this.known, ...change };
    if (isDeepStrictEqual(known, this.known)) return;
    this.#adopt(known);
    const { cacheFile, log, onChange } = this.#options;
    this.#saved = writeCache(cacheFile, known).catch((error: unknown) => log.line(`Not cached: ${reason(error)}`));
    onChange();
  }

  #adopt(known: Known): Known {
    const { origin, bind } = this.#options;
    const entries = (known.listing?.tools ?? []).map((definition) => {
      const old = this.#byName.get(definition.name);
      if (old && isDeepStrictEqual(old.definition, definition)) return old;
      const { isTask: _, ...described } = definition;
      return { definition, tool: { ...described, origin, call: bind(definition) } };
    });
    this.#byName = new Map(entries.map((entry) => [entry.definition.name, entry]));
    this.#tools = this.#steady(
      null,
      entries.map(({ tool }) => tool),
    );
    return (this.#known = known);
  }
}
