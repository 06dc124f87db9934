import { render } from 'preact';
import { App } from './app.js';
import { currentEntry } from './entry.js';
import { compilationFor } from './link.js';
import { dumpsOf } from './opening.js';
import { Shelf } from './shelf.js';
import { loadPayload, unpack } from './unpack.js';
import { serveValidation } from './validation.js';

async function start(root: HTMLElement): Promise<void> {
  try {
    const shelf = new Shelf(await loadPayload());
    const initial = await dumpsOf(shelf, currentEntry());
    const { dump, against } = initial;
    // A comparison reads other graphs than those shown, and so does working out remarks.
    const isSelfContained = dump?.reports !== undefined && against === undefined;
    await unpack(isSelfContained ? compilationFor(dump, location.hash).pieces : undefined);
    render(<App {...{ shelf, initial }} />, root);
    await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
    await unpack();
  } catch (error) {
    root.replaceChildren(`This page is damaged, or the browser is too old to show it: ${String(error)}`);
  }
}

// The page's worker runs this same script.
if (typeof document === 'undefined') serveValidation();
else void start(document.body.appendChild(document.createElement('div')));
