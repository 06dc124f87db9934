import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { type Dump, dumpOf } from './dump.js';
import { loadFiles } from './load.js';
import type { Payload } from './payload.js';
import { Workspace } from './workspace.js';

type Slot = 'dump' | 'against';

const pasted = (text: string): File => new File([text], 'pasted text');

/** Holds the open dumps, and opens others that are chosen, dropped or pasted. */
export function App({ payload }: { readonly payload: Payload }): JSX.Element {
  const [{ dump, against, openCount }, setDumps] = useState<
    Record<Slot, Dump | undefined> & { openCount: number }
  >(() => ({ dump: dumpOf(payload.pieces), against: dumpOf(payload.against), openCount: 0 }));
  const [message, setMessage] = useState('');
  const open = (slot: Slot, files: readonly File[]): void => {
    if (files.length === 0) return;
    setMessage('Reading…');
    void loadFiles(files).then(({ pieces, problems }) => {
      setMessage(problems.join('\n'));
      const opened = dumpOf(pieces);
      if (opened === undefined) return;
      setDumps((now) => {
        if (slot === 'against' && now.dump !== undefined) return { ...now, against: opened };
        // A link that came with the empty page is meant for the first dump; any other is stale.
        if (now.dump !== undefined) history.replaceState(null, '', '#');
        return { dump: opened, against: undefined, openCount: now.openCount + 1 };
      });
    });
  };
  useDropAndPaste(open);
  useLayoutEffect(() => {
    addEventListener('error', (event) => setMessage(`This is a bug in dartil: ${event.message}`));
  }, []);

  const notice = message !== '' && (
    <div class="notice bar" role="alert">
      <p>{message}</p>
      <button class="button" onClick={() => setMessage('')}>
        Dismiss
      </button>
    </div>
  );
  if (dump === undefined) {
    return (
      <main class="welcome">
        <h1>dartil</h1>
        <p>
          Drop a dump of the Dart VM's IL here, or paste some: VM text, VM JSON or S-expressions, whole or cut
          from a log. Nothing leaves this page.
        </p>
        <textarea aria-label="IL to show" placeholder="*** BEGIN CFG" spellcheck={false} autofocus />
        <div class="bar">
          <button
            class="button"
            onClick={() => open('dump', [pasted(document.querySelector('textarea')!.value)])}
          >
            Show
          </button>
          <FileButton label="Open files" onFiles={(files) => open('dump', files)} />
        </div>
        {notice}
      </main>
    );
  }
  const fileButtons = (
    <>
      <FileButton label="Open" onFiles={(files) => open('dump', files)} />
      <FileButton label="Compare" onFiles={(files) => open('against', files)} />
    </>
  );
  return <Workspace key={openCount} {...{ dump, against, fileButtons, notice }} warn={setMessage} />;
}

function FileButton({ label, onFiles }: { label: string; onFiles: (files: File[]) => void }): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const onChange = (): void => {
    onFiles([...input.current!.files!]);
    input.current!.value = '';
  };
  return (
    <>
      <button class="button" onClick={() => input.current!.click()}>
        {label}
      </button>
      <input ref={input} type="file" multiple hidden onChange={onChange} />
    </>
  );
}

function useDropAndPaste(open: (slot: Slot, files: readonly File[]) => void): void {
  useLayoutEffect(() => {
    const filesOf = (data: DataTransfer | null): File[] => {
      const text = data?.getData('text/plain');
      return data?.files.length ? [...data.files] : text ? [pasted(text)] : [];
    };
    document.ondragover = (event) => event.preventDefault();
    document.ondrop = (event) => {
      event.preventDefault();
      open(event.shiftKey ? 'against' : 'dump', filesOf(event.dataTransfer));
    };
    document.onpaste = ({ target, clipboardData }) => {
      if (!(target instanceof HTMLInputElement && target.type === 'search'))
        open('dump', filesOf(clipboardData));
    };
  }, []);
}
