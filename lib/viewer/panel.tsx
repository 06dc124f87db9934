/* The parts that the details panel is made of. */
import { noteText } from '../diagnostics/diagnostic.js';
import type { ComponentChildren, JSX } from 'preact';
import { Block } from '../il/block.js';
import { printable } from '../render/lines.js';
import { headerRow, instructionRow } from '../render/views/rows.js';
import { spansView } from './boxes.js';
import type { Session } from './session.js';
import type { PlacedFinding } from './snapshot.js';
import { blockOf, type Subject } from './subject.js';

const LONGEST_LIST = 200;

interface SectionProps<Item> {
  readonly title: string;
  readonly items: readonly Item[];
  readonly children: (item: Item) => ComponentChildren;
}

/** A titled list, or nothing if it would be empty. */
export function Section<Item>({ title, items, children }: SectionProps<Item>): JSX.Element | null {
  if (items.length === 0) return null;
  return (
    <section aria-label={title}>
      <h3>
        {title} <span class="count">{items.length}</span>
      </h3>
      <ul>
        {items.slice(0, LONGEST_LIST).map((item) => (
          <li>{children(item)}</li>
        ))}
        {items.length > LONGEST_LIST && <li class="dim">and {items.length - LONGEST_LIST} more</li>}
      </ul>
    </section>
  );
}

export function Statement({ subject }: { readonly subject: Subject }): JSX.Element {
  const { spans } =
    subject instanceof Block ? headerRow(subject, []) : instructionRow(subject, ['constants']);
  return (
    <span class="dartil">{spansView(spans.map((span) => ({ ...span, text: printable(span.text) })))}</span>
  );
}

interface LinkProps {
  readonly session: Session;
  readonly subject: Subject;
  readonly remark?: string | undefined;
}

/** Shows an instruction or a block, and selects it when pressed. */
export function SubjectLink({ session, subject, remark }: LinkProps): JSX.Element {
  return (
    <button class="code" onClick={() => session.select(subject)}>
      {!(subject instanceof Block) && <span class="dim">{blockOf(subject).name} </span>}
      <Statement subject={subject} />
      {remark && <i class="dim"> {remark}</i>}
    </button>
  );
}

export function Findings({
  session,
  findings,
  title = 'Findings',
}: {
  session: Session;
  findings: readonly PlacedFinding[];
  title?: string;
}): JSX.Element {
  return (
    <Section title={title} items={findings}>
      {({ subject, diagnostic: { severity, rule, message, file, line, notes = [], excerpt } }) => (
        <button disabled={subject === undefined} onClick={() => session.select(subject)}>
          <b class={severity}>
            {severity}[{rule}]
          </b>
          : {printable(message)}
          {subject === undefined && excerpt && <div class="code">{printable(excerpt.text)}</div>}
          {[...notes.map(noteText), `${file}:${line}`].map((note) => (
            <div class="dim">{printable(note)}</div>
          ))}
        </button>
      )}
    </Section>
  );
}
