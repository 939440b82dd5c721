/** A ref for an input that takes the keyboard when it appears. */
export function focusInput(input: HTMLInputElement | null): void {
  input?.focus();
}
