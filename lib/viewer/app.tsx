import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { pasted, useDropAndPaste } from './drop.js';
import type { OpenDumps } from './entry.js';
import { whyElsewhere } from './link.js';
import { useOpening } from './opening.js';
import { NoticeBar } from './panel.js';
import { INITIAL_SETTINGS } from './settings.js';
import type { Shelf } from './shelf.js';
import { Workspace } from './workspace.js';

/** Holds the open dumps, and opens others that are chosen, dropped or pasted. */
export function App({ shelf, initial }: { shelf: Shelf; initial: OpenDumps }): JSX.Element {
  const { dump, against, notice: said, setNotice, open } = useOpening(shelf, initial);
  const [settings, setSettings] = useState(INITIAL_SETTINGS);
  useDropAndPaste(open);
  useLayoutEffect(() => {
    addEventListener('error', (event) => setNotice({ text: `This is a bug in dartil: ${event.message}` }));
  }, []);
  useLayoutEffect(() => setSettings((now) => ({ ...now, filter: '', query: '' })), [dump]);

  const notice = said && <NoticeBar {...said} onDismiss={() => setNotice(undefined)} />;
  if (dump === undefined) {
    const awaited = whyElsewhere(location.hash, undefined);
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
        {notice ?? (awaited && <NoticeBar text={awaited} />)}
      </main>
    );
  }
  const fileButtons = (
    <>
      <FileButton label="Open" onFiles={(files) => open('dump', files)} />
      <FileButton label="Compare" onFiles={(files) => open('against', files)} />
    </>
  );
  return (
    <Workspace
      key={`${dump.id} ${against?.id}`}
      {...{ dump, against, settings, setSettings, fileButtons, notice }}
    />
  );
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
