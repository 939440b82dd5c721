import type { ErrorObject, Options, ValidateFunction } from 'ajv';
import { z } from 'zod';
import { isRecord, type Schema } from '../../preload/contract/json-schema.ts';
import type { ToolInput } from '../../preload/contract/permissions.ts';
import { withinTimeLimit } from '../settings/bounded-regex.ts';

const MAX_MISTAKES = 8;

/** The formats that a server's form may ask for. */
const formats: Options['formats'] = Object.fromEntries(
  Object.entries({
    email: z.email({ pattern: z.regexes.unicodeEmail }),
    uri: z.url(),
    date: z.iso.date(),
    'date-time': z.iso.datetime({ offset: true }),
  }).map(([name, format]) => [name, (text: string) => format.safeParse(text).success]),
);

/** Patterns written for other languages, with escapes such as `\_`, compile only without the Unicode flag. */
function lenientRegExp(pattern: string, flags: string): RegExp {
  try {
    return new RegExp(pattern, flags);
  } catch {
    return new RegExp(pattern);
  }
}

/** In draft 4, `exclusiveMinimum` is a flag on `minimum`. */
function withNumericBounds(_key: string, value: unknown): unknown {
  if (!isRecord(value)) return value;
  const copy = { ...value };
  for (const [flag, bound] of Object.entries({ exclusiveMinimum: 'minimum', exclusiveMaximum: 'maximum' }))
    if (typeof copy[flag] === 'boolean') copy[flag] = copy[flag] ? copy[bound] : undefined;
  return copy;
}

async function compile(original: Schema, validateFormats: boolean): Promise<ValidateFunction | undefined> {
  const [{ Ajv2019 }, { Ajv2020 }] = await Promise.all([import('ajv/dist/2019.js'), import('ajv/dist/2020.js')]);
  const { $schema, $async: _async, ...schema } = original;
  // The class for 2019 also knows every keyword of the drafts before it.
  for (const Ajv of /draft-0|2019/.test(String($schema)) ? [Ajv2019] : [Ajv2020, Ajv2019]) {
    const ajv = new Ajv({
      strict: false,
      meta: false,
      validateSchema: false,
      logger: false,
      allErrors: true,
      inlineRefs: false,
      ownProperties: true,
      multipleOfPrecision: 9,
      validateFormats,
      formats,
      code: { optimize: false, regExp: Object.assign(lenientRegExp, { code: 'lenientRegExp' }) },
    });
    try {
      return ajv.removeKeyword('id').compile(JSON.parse(JSON.stringify(schema, withNumericBounds)) as Schema);
    } catch {
      // It may be of an older draft than it says.
    }
  }
  return undefined;
}

function describe({ instancePath, message, params }: ErrorObject): string {
  const place = instancePath.slice(1).replaceAll('/', '.');
  const detail: unknown = params.allowedValues ?? params.allowedValue ?? params.additionalProperty;
  return `${place && `${place}: `}${message}${detail === undefined ? '' : ` (${JSON.stringify(detail)})`}`;
}

const validators = new WeakMap<Schema, Promise<ValidateFunction | undefined>>();

/**
 * How `input` fails a schema of draft 4 to 2020, or nothing. A schema that does not compile, or takes too long, finds no
 * mistake: its server checks the input too. `format` counts only in a form, where the user can mend it.
 */
export async function mistakesIn(input: ToolInput, schema: Schema, use: 'call' | 'form'): Promise<string | undefined> {
  const compiling = validators.get(schema) ?? compile(schema, use === 'form');
  validators.set(schema, compiling);
  const validate = await compiling;
  try {
    if (!validate || withinTimeLimit(() => validate(input))) return undefined;
  } catch {
    return undefined;
  }
  return [...new Set(validate.errors?.map(describe))].slice(0, MAX_MISTAKES).join('; ').slice(0, 2000);
}
