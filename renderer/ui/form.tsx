import type { ComponentProps, ReactNode } from 'react';

interface Props extends Omit<ComponentProps<'form'>, 'onSubmit'> {
  onSubmit: (values: FormData) => void;
  /** Esc in one of its controls. */
  onCancel?: () => void;
}

export function Form({ onSubmit, onCancel, ...rest }: Props): ReactNode {
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- The key comes from its controls.
    <form
      onKeyDown={({ key, nativeEvent }) => key === 'Escape' && !nativeEvent.isComposing && onCancel?.()}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit(new FormData(event.currentTarget));
      }}
      {...rest}
    />
  );
}
