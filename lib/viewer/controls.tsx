/* Small controls. Those that take keys hand them back to the page when the user is done. */
import type { JSX } from 'preact';
import type { Status } from './snapshot.js';

interface SearchBoxProps {
  readonly label: string;
  readonly placeholder: string;
  readonly title?: string;
  readonly value: string;
  readonly onChange: (value: string) => void;
  readonly onEnter?: (hasShift: boolean) => void;
}

export function SearchBox({ label, onChange, onEnter, ...rest }: SearchBoxProps): JSX.Element {
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Enter') onEnter?.(event.shiftKey);
    if (event.key !== 'Escape') return;
    event.preventDefault();
    onChange('');
    (event.target as HTMLElement).blur();
  };
  return (
    <input
      type="search"
      aria-label={label}
      spellcheck={false}
      onInput={({ currentTarget }) => onChange(currentTarget.value)}
      onKeyDown={onKeyDown}
      {...rest}
    />
  );
}

interface ChoiceProps<Value extends string> {
  readonly label: string;
  readonly value: Value;
  readonly options: Partial<Record<Value, string>>;
  readonly onChange: (value: Value) => void;
}

export function Choice<Value extends string>({
  label,
  value,
  options,
  onChange,
}: ChoiceProps<Value>): JSX.Element {
  return (
    <select
      aria-label={label}
      value={value}
      onChange={({ currentTarget }) => {
        onChange(currentTarget.value as Value);
        currentTarget.blur();
      }}
    >
      {Object.entries<string | undefined>(options).map(([each, text]) => (
        <option value={each}>{text}</option>
      ))}
    </select>
  );
}

/** `isWrong` is for a pass that changed what its function does. */
export function StatusBadge({
  status,
  isWrong,
}: {
  status: Status | undefined;
  isWrong: boolean;
}): JSX.Element | null {
  const word = status === 'invalid' || !isWrong ? status : 'wrong';
  if (word === undefined || word === 'valid') return null;
  return <span class={`badge ${word === 'incomplete' ? 'warning' : 'error'}`}>{word}</span>;
}
