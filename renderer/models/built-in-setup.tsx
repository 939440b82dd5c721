import './built-in.css';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { BUILT_IN, type BuiltInView, type ModelChoice, sizeText } from '../../preload/contract/built-in.ts';
import { messageOf } from '../../preload/contract/errors.ts';
import { useApp } from '../state/app.ts';
import { request } from '../state/bridge.ts';
import { configureChat } from '../state/chat.ts';
import { report } from '../state/ui.ts';
import { Form } from '../ui/form.tsx';
import { Spinner } from '../ui/icon.tsx';
import { Problem } from '../ui/problem.tsx';
import { Question } from '../ui/question.tsx';
import { type Listed, ModelRow } from './model-row.tsx';
import { useBuiltIn } from './use-built-in.ts';

function listOf({ choices, stored, download }: BuiltInView, found: ModelChoice[], inSettings: string[]): Listed[] {
  const arriving = download?.id ? [{ id: download.id, label: download.id, name: download.name }] : [];
  const others = [...stored.map(({ id }) => id), ...inSettings].map((id) => ({ id, label: id }));
  const all: Listed[] = [...choices, ...found, ...arriving, ...others];
  // A name that was looked up takes the place of a proposal with the same file.
  const first = all.filter(({ id }, index) => all.findIndex((other) => other.id === id) === index);
  return first.map((model) => ({ ...model, ...found.find(({ id }) => id === model.id) }));
}

/** Downloads a model, or takes a GGUF file, to run on this computer. */
export function BuiltInSetup({ onBack, onSaved }: { onBack: () => void; onSaved: () => void }): ReactNode {
  const inSettings = useApp(({ settings }) => settings.providers.find(({ name }) => name === BUILT_IN))?.models;
  const [view, refresh] = useBuiltIn();
  const [typed, setTyped] = useState('');
  const [found, setFound] = useState<ModelChoice[]>([]);
  const [isLooking, setLooking] = useState(false);
  const [problem, setProblem] = useState<string>();
  const [doomed, setDoomed] = useState<{ id: string; bytes: number }>();
  // A download goes on when the user leaves this screen, and must not then pull them out of another.
  const isShown = useRef(true);
  useEffect(() => {
    isShown.current = true;
    return () => void (isShown.current = false);
  }, []);

  const attempt = (work: Promise<unknown>): void => {
    setProblem(undefined);
    refresh();
    work.catch((error: unknown) => (isShown.current ? setProblem(messageOf(error)) : report(error))).finally(refresh);
  };
  const adopt = (model: string | undefined): void => {
    if (!model || !isShown.current) return;
    configureChat({ model });
    onSaved();
  };
  const lookUp = async (): Promise<void> => {
    setLooking(true);
    const choice = await request('builtIn.lookUp', typed).finally(() => setLooking(false));
    setFound((before) => [...before.filter(({ id }) => id !== choice.id), choice]);
  };
  const remove = (id: string): void => attempt(request('builtIn.remove', id));
  const back = (
    <button type="button" className="button" onClick={onBack}>
      Back
    </button>
  );

  if (!view) return null;
  if (view.problem) {
    return (
      <>
        <Problem text={view.problem} />
        <div>{back}</div>
      </>
    );
  }
  return (
    <div className="stack built-in">
      <p className="muted">
        It needs no key, and your chats stay on this computer, which has {view.memory} GB of memory. Such a model is
        slower and makes more mistakes than a hosted one. It is downloaded once, from Hugging Face.
      </p>
      <ul className="plain listing" aria-label="Models">
        {listOf(view, found, inSettings ?? []).map((model) => (
          <ModelRow
            key={model.id}
            model={model}
            view={view}
            onDownload={(name) => attempt(request('builtIn.download', name).then(adopt))}
            onUse={() => attempt(request('builtIn.use', model.id).then(adopt))}
            onRemove={() => {
              const stored = view.stored.find(({ id }) => id === model.id);
              if (stored?.isWhole) setDoomed(stored);
              else remove(model.id);
            }}
          />
        ))}
      </ul>
      <Form className="line" onSubmit={() => typed && !isLooking && attempt(lookUp())}>
        <label className="field grow">
          <span>Another model on Hugging Face</span>
          <input
            className="input"
            placeholder="hf:owner/repository:Q4_K_M"
            value={typed}
            onChange={({ target }) => setTyped(target.value.trim())}
          />
        </label>
        <button type="submit" className="button" aria-disabled={!typed || isLooking}>
          Look up
        </button>
      </Form>
      <Problem text={problem} />
      <div className="line">
        <button type="button" className="button" onClick={() => attempt(request('builtIn.chooseFile').then(adopt))}>
          Choose a GGUF file
        </button>
        {back}
        {isLooking && <Spinner />}
      </div>
      {doomed && (
        <Question
          title={`Delete ${doomed.id}?`}
          action="Delete"
          onYes={() => remove(doomed.id)}
          onClose={() => setDoomed(undefined)}
        >
          This frees {sizeText(doomed.bytes)}. To use the model again, you must download it again.
        </Question>
      )}
    </div>
  );
}
