/** A ref for an element that takes the keyboard when it appears. */
export function takeFocus(element: HTMLElement | null): void {
  element?.focus();
}

/** A ref for a form, whose first field takes the keyboard when it appears. */
export function focusFirstField(form: HTMLElement | null): void {
  form?.querySelector<HTMLElement>('input, textarea, select, [type=submit]')?.focus();
}
