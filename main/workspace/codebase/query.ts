import { countTerms, identifiersOf, partsOf, stemOf } from './words.ts';

const MAX_CONCEPTS = 40;
const SYNONYM = 0.6;
const RELATED_FORM = 0.8;

const FILLER = new Set(
  `a about after again all also an and any are as at be been before being but by can code could did do does doing done
  each for from get gets had happen happens has have how i if in instead into is it its me must my no not of on one or
  our s should show so some such t than that the their them then there these they this those through to too up us was we
  were what when where whether which while who why will with would you your`.split(/\s+/),
);

/** Words that programmers shorten or use for one another. */
const SYNONYMS = `
  argument arg parameter param, attribute attr property prop, authentication auth login, authorization auth permission,
  application app, button btn, calculate calc compute, color colour, command cmd, configuration config conf setting,
  connection conn, context ctx, create make generate, database db, delete remove, dependency dep, destination dest,
  directory dir folder, document doc documentation, download fetch, environment env, error err exception,
  execute exec run, expression expr, extension ext plugin, find search lookup, function func fn, image img picture,
  index idx, initialize init setup, language lang locale, length len, library lib, maximum max, message msg, minimum min,
  navigation nav, number num, object obj, option opt, package pkg, password passwd pwd, previous prev, reference ref,
  regex regexp, repository repo, request req, response resp, save store persist, source src, specification spec,
  statement stmt, string str, synchronize sync, temporary temp tmp, translation i18n, utility util, url link uri,
  validate check verify, variable var, choose pick select`
  .split(',')
  .map((group) => identifiersOf(group).map(stemOf));

/** Verbs whose forms the stemmer cannot relate. */
const IRREGULAR = `
  begin began begun, bind bound, break broke broken, build built, catch caught, choose chose chosen, draw drew drawn,
  find found, forget forgot forgotten, freeze froze frozen, give gave given, grow grew grown, hide hid hidden, hold held,
  keep kept, lose lost, make made, override overridden, pay paid, run ran, see seen, send sent, show shown, spend spent,
  take took taken, throw threw thrown, write wrote written`
  .split(',')
  .map((group) => identifiersOf(group).map(stemOf));

/** Questions use verbs, and code names what does them. The stemmer keeps `parse` and `parser` apart. */
function formsOf(term: string): string[] {
  const verb = IRREGULAR.find((group) => group.includes(term))?.[0] ?? term;
  if (!/^[a-z]{3,}$/.test(verb)) return [];
  const done = /^(.{3,})[eo]r$/.exec(verb)?.[1];
  const doers = [`${verb.replace(/e$/, '')}er`, `${verb}${verb.at(-1)}er`, `${verb}or`];
  return [verb, ...(done ? [`${done}ing`] : doers).map(stemOf)];
}

function conceptOf(term: string): Concept {
  const forms = formsOf(term);
  const synonyms = SYNONYMS.filter((group) => group.includes(forms[0] ?? term)).flat();
  const terms = new Map<string, number>();
  for (const synonym of synonyms) terms.set(synonym, SYNONYM);
  for (const form of forms) terms.set(form, RELATED_FORM);
  return { terms: terms.set(term, 1), weight: 1 };
}

/** One thing that the question speaks of. */
export interface Concept {
  /** The terms that stand for it, each with how well, from 0 to 1. */
  terms: Map<string, number>;
  weight: number;
}

export interface Query {
  concepts: Concept[];
  /** Every term of the concepts. */
  terms: string[];
  /** The terms that the user wrote. */
  written: Set<string>;
}

export function parseQuery(text: string): Query {
  const words = identifiersOf(text).flatMap(partsOf);
  const written = new Set(countTerms(text).keys());
  const fillers = new Set(words.filter((word) => FILLER.has(word)).map(stemOf));
  const meant = [...written].filter((term) => !fillers.has(term));
  const concepts = (meant.length > 0 ? meant : [...written]).map(conceptOf);
  // Two words of a question are often one name in the code.
  for (const [index, second] of words.slice(1).entries()) {
    const first = words[index] ?? '';
    const joined = stemOf(first + second);
    if (!FILLER.has(first) && /^[a-z\d]+$/.test(first + second) && !written.has(joined))
      concepts.push({ terms: new Map([[joined, 1]]), weight: 0.5 });
  }
  const kept = concepts.slice(0, MAX_CONCEPTS);
  return { concepts: kept, terms: [...new Set(kept.flatMap(({ terms }) => [...terms.keys()]))], written };
}
