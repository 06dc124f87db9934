/* Files and text that are dropped on the page or pasted into it. */
import { useLayoutEffect } from 'preact/hooks';
import type { Slot } from './opening.js';

export const pasted = (text: string): File => new File([text], 'pasted text');

const isSearchBox = (target: EventTarget | null): boolean =>
  target instanceof HTMLInputElement && target.type === 'search';

export function useDropAndPaste(
  open: (slot: Slot, files: readonly File[], refusals: readonly string[]) => void,
): void {
  useLayoutEffect(() => {
    const take = (slot: Slot, data: DataTransfer | null): void => {
      const items = [...(data?.items ?? [])].filter(({ kind }) => kind === 'file');
      const folders = items.filter((item) => item.webkitGetAsEntry()?.isDirectory);
      const files = items.flatMap((item) => (folders.includes(item) ? [] : (item.getAsFile() ?? [])));
      const text = items.length === 0 ? data?.getData('text/plain') : undefined;
      const refusals = folders.map((item) => {
        const { name } = item.webkitGetAsEntry()!;
        return `${name} is a folder: drop the dumps in it, or run \`dartil view ${name} -o page.html\``;
      });
      open(slot, text ? [pasted(text)] : files, refusals);
    };
    let isFromPage = false;
    document.addEventListener('dragstart', () => (isFromPage = true));
    // The end of a drag is not heard if its source was removed meanwhile, but the pointer is.
    for (const type of ['dragend', 'pointerup']) document.addEventListener(type, () => (isFromPage = false));
    const isOurs = ({ dataTransfer }: DragEvent): boolean =>
      isFromPage && !dataTransfer?.types.includes('Files');
    document.ondragover = (event) => {
      if (!isOurs(event)) event.preventDefault();
    };
    document.ondrop = (event) => {
      if (isSearchBox(event.target) && event.dataTransfer?.files.length === 0) return;
      event.preventDefault();
      if (!isOurs(event)) take(event.shiftKey ? 'against' : 'dump', event.dataTransfer);
    };
    document.onpaste = ({ target, clipboardData }) => {
      if (!isSearchBox(target)) take('dump', clipboardData);
    };
  }, []);
}
