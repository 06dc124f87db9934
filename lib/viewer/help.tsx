import type { JSX } from 'preact';
import { SHORTCUTS } from './keys.js';

const KEY_CAPS = new Map(Object.entries({ ArrowLeft: '←', ArrowRight: '→', ArrowUp: '↑', ArrowDown: '↓' }));

export function Help(): JSX.Element {
  return (
    <dialog aria-label="Keys">
      <dl>
        {SHORTCUTS.map(({ keys, help }) => [
          <dt>{keys.map((key) => [<kbd>{KEY_CAPS.get(key) ?? key}</kbd>, ' '])}</dt>,
          <dd>{help}</dd>,
        ])}
      </dl>
      <form method="dialog" class="bar">
        <p class="dim">
          Drop a file or paste IL to open it. Drop it with Shift to compare against it. Back undoes any move.
        </p>
        <button class="button">Close</button>
      </form>
    </dialog>
  );
}
