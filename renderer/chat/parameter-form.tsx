import { type ReactNode, useId } from 'react';
import { asList, asSchema, isRecord } from '../../preload/contract/json-schema.ts';
import type { Choice, Parameter, ToolInput } from '../../preload/contract/permissions.ts';
import { Icon, IconButton } from '../ui/icon.tsx';
import { isSame, Scalar } from './scalar.tsx';

interface FormProps {
  parameters: readonly Parameter[];
  input: ToolInput;
  onChange: (input: ToolInput) => void;
}

interface FieldProps {
  parameter: Parameter;
  value: unknown;
  /** Undefined leaves the parameter out. */
  onChange: (value: unknown) => void;
}

const blanks: Partial<Record<Parameter['type'], unknown>> = { number: 0, boolean: false, list: [], object: {} };

export function ParameterForm({ parameters, input, onChange }: FormProps): ReactNode {
  const set = (name: string, value: unknown): void =>
    onChange(Object.fromEntries(Object.entries({ ...input, [name]: value }).filter(([, kept]) => kept !== undefined)));
  const others = Object.keys(input)
    .filter((name) => !parameters.some((parameter) => parameter.name === name))
    .map((name): Parameter => ({ name, type: 'json', required: false }));
  return [...parameters, ...others].map((parameter) => (
    <Field
      key={parameter.name}
      parameter={parameter}
      value={Object.hasOwn(input, parameter.name) ? input[parameter.name] : undefined}
      onChange={(value) => set(parameter.name, value)}
    />
  ));
}

function Field({ parameter, value, onChange, isItem }: FieldProps & { isItem?: true }): ReactNode {
  const { name, title = name, description, required } = parameter;
  const hintId = useId();
  const hint = description && <small id={hintId}>{description}</small>;
  const need = required && !isItem && parameter.type !== 'boolean' && <small aria-hidden> required</small>;
  if (parameter.type !== 'object' && parameter.type !== 'list') {
    const control = <Scalar {...{ parameter, value, onChange }} label={title} hintId={description && hintId} />;
    return parameter.type === 'boolean' ? (
      <label className="line wrap">
        {control} {title} {hint}
      </label>
    ) : (
      <label className="field parameter">
        <span>
          {title}
          {need}
        </span>
        {control}
        {hint}
      </label>
    );
  }
  const setMany = (many: object): void => onChange(Object.keys(many).length > 0 || required ? many : undefined);
  return (
    <fieldset className="nested stack">
      <legend>
        {title}
        {need}
      </legend>
      {hint}
      {parameter.type === 'object' ? (
        <ParameterForm parameters={parameter.fields} input={asSchema(value)} onChange={setMany} />
      ) : (
        <List item={{ ...parameter.item, name: title }} values={asList(value)} onChange={setMany} />
      )}
    </fieldset>
  );
}

interface ListProps {
  values: unknown[];
  onChange: (values: unknown[]) => void;
}

function List({ item, values, onChange }: ListProps & { item: Parameter }): ReactNode {
  if (item.type === 'choice') return <Ticks choices={item.choices} values={values} onChange={onChange} />;
  return (
    <>
      {values.map((value, index) => {
        const label = `${item.name} ${index + 1}`;
        const props = { value, onChange: (changed: unknown) => onChange(values.with(index, changed ?? null)) };
        return (
          // A control keeps its own text, so all start afresh when the items move.
          <div key={`${index} of ${values.length}`} className="line list-item">
            <div className="grow">
              {isRecord(value) || Array.isArray(value) ? (
                <Field
                  parameter={{ ...item, title: label, description: undefined, required: true }}
                  isItem
                  {...props}
                />
              ) : (
                <Scalar parameter={item} label={label} {...props} />
              )}
            </div>
            <IconButton icon="close" label={`Remove ${label}`} onClick={() => onChange(values.toSpliced(index, 1))} />
          </div>
        );
      })}
      <button type="button" className="quiet add" onClick={() => onChange([...values, blanks[item.type] ?? ''])}>
        <Icon name="add" /> Add to {item.name}
      </button>
    </>
  );
}

function Ticks({ choices, values, onChange }: ListProps & { choices: Choice[] }): ReactNode {
  return (
    <div className="line wrap ticks">
      {choices.map(({ value, label }, index) => (
        <label key={index} className="line">
          <input
            type="checkbox"
            checked={values.some((each) => isSame(each, value))}
            onChange={({ target }) =>
              onChange(target.checked ? [...values, value] : values.filter((each) => !isSame(each, value)))
            }
          />
          {label}
        </label>
      ))}
    </div>
  );
}
