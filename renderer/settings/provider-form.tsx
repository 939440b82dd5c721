import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { ProviderDraft, ProviderOffer } from '../../preload/contract/models.ts';
import { counted } from '../../preload/contract/text.ts';
import { Traits } from '../models/traits.tsx';
import { useApp } from '../state/app.ts';
import { request } from '../state/bridge.ts';
import { configureChat } from '../state/chat.ts';
import { Form } from '../ui/form.tsx';
import { Spinner } from '../ui/icon.tsx';
import { Problem } from '../ui/problem.tsx';
import { useAttempt } from '../ui/use-attempt.ts';

interface Props {
  offer: ProviderOffer;
  hasKeychain: boolean;
  onBack: () => void;
  onSaved: () => void;
}

/** A provider's address and key, the test of both, and the choice of its models. */
export function ProviderForm({ offer, hasKeychain, onBack, onSaved }: Props): ReactNode {
  const saved = useApp(({ settings }) => settings.providers);
  const before = saved.find(({ name }) => name === offer.name)?.models;
  const [draft, setDraft] = useState<ProviderDraft>({
    name: offer.name,
    type: offer.type,
    baseUrl: offer.baseUrl,
    key: '',
  });
  const { preset } = offer;
  // Without this, a preset would be sent the usual key of its type, which is another company's.
  const whole = preset && !draft.key ? { ...draft, key: `\${env:${preset.variable}}` } : draft;
  const [listed, setListed] = useState<string[]>();
  const [models, setModels] = useState(before ?? []);
  const { busy, problem, attempt } = useAttempt();
  const firstField = useRef<HTMLInputElement>(null);
  useEffect(() => firstField.current?.focus(), []);
  const clashes = draft.name !== offer.name && saved.some(({ name }) => name === draft.name);
  // Not `disabled`, which would drop the focus from the button that was just pressed.
  const blocked = busy || clashes || (listed !== undefined && models.length === 0);

  const start = (work: () => Promise<void>): void => {
    if (!blocked) attempt(work);
  };
  const test = async (): Promise<void> => {
    const found = await request('models.list', whole);
    setListed(found);
    if (found.length === 1 && models.length === 0) setModels(found);
  };
  const save = async (): Promise<void> => {
    const chosen = models.find((model) => !before?.includes(model)) ?? models[0] ?? '';
    await request('models.save', { draft: whole, models, chosen });
    configureChat({ model: `${draft.name}/${chosen}` });
    onSaved();
  };
  const field = (name: 'name' | 'baseUrl' | 'key', label: string, placeholder?: string): ReactNode => (
    <label className="field">
      <span>{label}</span>
      <input
        ref={name === (offer.baseUrl ? 'key' : 'baseUrl') ? firstField : undefined}
        className="input"
        type={name === 'key' ? 'password' : 'text'}
        placeholder={placeholder}
        value={draft[name]}
        onChange={({ target }) => {
          setDraft({ ...draft, [name]: target.value.trim() });
          if (name !== 'name') setListed(undefined);
        }}
      />
    </label>
  );
  const keyHint = offer.type === 'openai-compatible' && !preset ? 'Only if the server needs one' : 'Paste a key';

  return (
    <Form className="stack" onSubmit={() => start(listed ? save : test)}>
      {preset && <p className="muted">{preset.hint}</p>}
      {!offer.baseUrl && field('name', 'Name')}
      {clashes && <Problem text={`A provider named ${draft.name} is already set up. Choose another name.`} />}
      {field('baseUrl', 'Address', preset?.example ?? 'https://example.com/v1')}
      {field('key', 'API key', offer.keyVariable ? `Leave empty to use ${offer.keyVariable}` : keyHint)}
      <small>
        {hasKeychain
          ? 'The key is stored encrypted, through your system’s keychain.'
          : 'This system has no keychain, so a pasted key is kept only until Belay closes. To take it from the environment, enter ${env:NAME}.'}
      </small>
      <Problem text={problem} />
      {listed && <output className="good">Connected. It lists {counted(listed.length, 'model')}.</output>}
      {(listed ?? problem) && (
        <ModelChoice listed={listed ?? []} tested={listed && whole} chosen={models} onChange={setModels} />
      )}
      <div className="line">
        <button type="submit" className="button primary" aria-disabled={blocked}>
          {listed ? 'Save' : 'Test connection'}
        </button>
        {!listed && problem && models.length > 0 && (
          <button type="button" className="button" onClick={() => start(save)}>
            Save untested
          </button>
        )}
        <button type="button" className="button" onClick={onBack}>
          Back
        </button>
        {busy && <Spinner />}
      </div>
    </Form>
  );
}

/** Some servers list nothing, or not everything, so a typed name can be chosen too. */
function ModelChoice({
  listed,
  tested,
  chosen,
  onChange,
}: {
  listed: string[];
  tested: ProviderDraft | undefined;
  chosen: string[];
  onChange: (models: string[]) => void;
}): ReactNode {
  const [filter, setFilter] = useState('');
  const matching = [...new Set([...listed, ...chosen])].filter((model) =>
    model.toLowerCase().includes(filter.toLowerCase()),
  );
  const shown = filter && !matching.includes(filter) ? [...matching, filter] : matching;
  return (
    <>
      <label className="field">
        <span>Models to use</span>
        <input
          className="input"
          placeholder="Filter the list, or type a model’s name"
          value={filter}
          onChange={({ target }) => setFilter(target.value.trim())}
        />
      </label>
      <ul className="plain models">
        {shown.map((model) => (
          <li key={model} className="item">
            <label>
              <input
                type="checkbox"
                checked={chosen.includes(model)}
                onChange={({ target }) =>
                  onChange(target.checked ? [...chosen, model] : chosen.filter((other) => other !== model))
                }
              />
              <span className="grow">{model}</span>
              {tested && chosen.includes(model) && <Traits draft={tested} model={model} />}
              {!listed.includes(model) && !chosen.includes(model) && <small>Not in the list</small>}
            </label>
          </li>
        ))}
      </ul>
    </>
  );
}
