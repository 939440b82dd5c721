import { applyEdits, findNodeAtLocation, type Node } from 'jsonc-parser';
import type { SetForm } from '../../../preload/contract/tool-sets.ts';
import { editedJsonc, type JsoncChange, parseJsonc, properties } from '../jsonc-file.ts';
import { parseToolSets } from './tool-set-file.ts';

/** Undefined if the text has a syntax error, since a form could then damage it. */
export function formsOf(text: string): SetForm[] | undefined {
  if (parseJsonc(text).error) return undefined;
  return parseToolSets(text, { path: '', inWorkspace: false }).toolSets.map(
    ({ name, description, icon = '', tools }) => ({
      was: name,
      name,
      description,
      icon,
      tools: tools.map((tool) => tool.name),
    }),
  );
}

/** Entries go and come one by one, so that the comments on the others stay. */
function listChanges(key: string, list: Node | undefined, tools: string[]): JsoncChange[] {
  if (list?.type !== 'array') return [[[key, 'tools'], tools]];
  const listed = (list.children ?? []).map(({ value }) => String(value).trim());
  const [had, wanted] = [new Set(listed), new Set(tools)];
  const gone = listed.flatMap((name, index): JsoncChange[] =>
    wanted.has(name) ? [] : [[[key, 'tools', index], undefined]],
  );
  const added = [...wanted].filter((name) => !had.has(name));
  return [...gone.toReversed(), ...added.map((name): JsoncChange => [[key, 'tools', -1], name])];
}

/** The text with the sets of the form. Comments, unknown keys and whatever the form did not change stay. */
export function withForms(path: string, text: string, written: SetForm[]): string {
  const forms = written.map((form) => ({ ...form, name: form.name.trim() }));
  const names = new Set<string>();
  for (const { name } of forms) {
    if (!name) throw new Error('Give each set a name.');
    if (names.has(name)) throw new Error(`Two sets are named ${name}.`);
    names.add(name);
  }

  const file = parseJsonc(text);
  const nodes = new Map(properties(file.root).map(([key, node]) => [key.trim(), { key, node }]));
  const byOldName = new Map(forms.map((form) => [form.was, form]));
  const changes = (formsOf(text) ?? []).flatMap((old): JsoncChange[] => {
    const form = byOldName.get(old.name);
    const { key = old.name, node } = nodes.get(old.name) ?? {};
    if (!form) return [[[key], undefined]];
    const texts = (['icon', 'description'] as const).flatMap((field): JsoncChange[] =>
      form[field] === old[field] ? [] : [[[key, field], form[field] || undefined]],
    );
    if (form.tools.join('\n') === old.tools.join('\n')) return texts;
    return [...texts, ...listChanges(key, node && findNodeAtLocation(node, ['tools']), form.tools)];
  });
  const edited = editedJsonc(path, file, changes);

  const renames = properties(parseJsonc(edited).root).flatMap(([key, node]) => {
    const form = byOldName.get(key.trim());
    const [at] = node.parent?.children ?? [];
    if (!at || !form || form.name === form.was) return [];
    return { offset: at.offset, length: at.length, content: JSON.stringify(form.name) };
  });
  const added = forms
    .filter(({ was }) => was === undefined)
    .map(({ name, tools, description, icon }): JsoncChange => [
      [name],
      { tools, ...(description && { description }), ...(icon && { icon }) },
    ]);
  return editedJsonc(path, parseJsonc(applyEdits(edited, renames)), added, 'last');
}
