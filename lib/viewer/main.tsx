import { render } from 'preact';
import { App } from './app.js';
import { loadPayload } from './load.js';

const root = document.body.appendChild(document.createElement('div'));

loadPayload().then(
  (payload) => render(<App payload={payload} />, root),
  (error: unknown) =>
    root.append(`This page is damaged, or the browser is too old to show it: ${String(error)}`),
);
