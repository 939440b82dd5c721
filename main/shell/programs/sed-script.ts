import { type Paths, pathsOf } from './options.ts';

export type Dialect = 'gnu' | 'bsd';

export interface SedScript {
  /** `invalid`: this sed certainly rejects it. `unclear`: it runs a program, or may be read in another way. */
  outcome: 'understood' | 'invalid' | 'unclear';
  /** Files are created while the script is read, so these count even if it is invalid. */
  paths: Paths;
}

type Outcome = SedScript['outcome'];

const COMMANDS: Record<Dialect, string> = {
  gnu: '{}=#:abcdDeFgGhHilnNpPqQrRstTvwWxyz',
  bsd: '{}=#:abcdDgGhHilnNpPqrstwxy',
};
/** For BSD a label runs to the end of the line, semicolons and all. */
const LABEL: Record<Dialect, RegExp> = { gnu: /[ \t]*(?![ \t])[\w.-]*(?=\}*(?:[ \t\n;]|$))/y, bsd: /[^\n]*/y };
const TEXT = /(?:\\[^]?|[^\\\n])*/y;
const LINE = /[^\n]*/y;
const BRACKETS = /\[\^?\]?(?:\[:[a-z]+:\]|\[(?![:.=])|[^[\]\n])*/y;
/** Others are special inside a regular expression, or are several bytes long. */
const DELIMITER = /[!-Z_-~]/y;

class Reader {
  readonly paths: Paths = [];
  private at = 0;
  private readonly text: string;
  private readonly dialect: Dialect;

  constructor(text: string, dialect: Dialect) {
    this.text = text;
    this.dialect = dialect;
  }

  script(): Outcome {
    for (;;) {
      this.take(/[ \t\n;]*/y);
      if (this.at >= this.text.length) return 'understood';
      const outcome = this.addresses() ?? this.command();
      if (outcome) return outcome;
    }
  }

  private take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text)?.[0];
    this.at += found?.length ?? 0;
    return found;
  }

  // Each of the following gives an outcome only if the reading stops there.

  private delimited(parts: ('regexp' | 'text')[]): Outcome | undefined {
    const delimiter = this.take(DELIMITER);
    if (!delimiter) return 'unclear';
    for (const part of parts) {
      while (this.text[this.at] !== delimiter) {
        if (part === 'regexp' && this.take(BRACKETS)) {
          if (!this.take(/\]/y)) return 'unclear';
        } else if (!this.take(/\\[^]|[^\\\n]/y)) return this.at < this.text.length ? 'unclear' : 'invalid';
      }
      this.at++;
    }
  }

  private address(): Outcome | undefined {
    if (this.take(/\\|(?=\/)/y) === undefined) return void this.take(/\d+(?:~\d+)?|[+~]\d+|\$/y);
    return this.delimited(['regexp']) ?? void this.take(/[ \tIM]*/y);
  }

  private addresses(): Outcome | undefined {
    return this.address() ?? (this.take(/[ \t]*,[ \t]*/y) ? this.address() : undefined);
  }

  private file(access: 'read' | 'write'): Outcome | undefined {
    this.take(/[ \t]*/y);
    const name = this.take(LINE) ?? '';
    // Here `-` is a file like any other.
    this.paths.push(...pathsOf(access, [name === '-' ? './-' : name]));
    return /^$|^\s|\s$|\\/.test(name) ? 'unclear' : undefined;
  }

  private end(): Outcome | undefined {
    return this.take(/[ \t]*(?=[\n;}#]|$)/y) === undefined ? this.stray() : undefined;
  }

  /** Only what file names are made of is taken for a certain error. */
  private stray(): Outcome {
    return /[\w./-]/.test(this.text[this.at] ?? '.') ? 'invalid' : 'unclear';
  }

  private substitution(): Outcome | undefined {
    this.take(/[ \t\dgpiImM]*/y);
    if (this.dialect === 'gnu' && this.take(/e/y)) return 'unclear';
    return this.take(/w/y) ? this.file('write') : this.end();
  }

  private command(): Outcome | undefined {
    this.take(/[ \t]*(?:![ \t]*)?/y);
    const name = this.text[this.at];
    if (name === undefined || !COMMANDS[this.dialect].includes(name)) return this.stray();
    this.at++;
    if ('ev'.includes(name)) return 'unclear';
    if ('{}'.includes(name)) return undefined;
    if (name === '#') return void this.take(LINE);
    if ('aic'.includes(name)) return void this.take(TEXT);
    if (':btT'.includes(name)) return this.take(LABEL[this.dialect]) === undefined ? 'unclear' : undefined;
    if ('rR'.includes(name)) return this.file('read');
    if ('wW'.includes(name)) return this.file('write');
    if (name === 's') return this.delimited(['regexp', 'text']) ?? this.substitution();
    if (name === 'y') return this.delimited(['text', 'text']) ?? this.end();
    if ('lqQ'.includes(name)) this.take(/[ \t]*\d*/y);
    return this.end();
  }
}

export function readSedScript(text: string, dialect: Dialect): SedScript {
  const reader = new Reader(text, dialect);
  return { outcome: reader.script(), paths: reader.paths };
}
