/* The parts that the details panel is made of. */
import type { ComponentChildren, JSX } from 'preact';
import { noteText } from '../diagnostics/diagnostic.js';
import type { GraphRemark } from '../explain/graph-report.js';
import { headline } from '../explain/render.js';
import { Block } from '../il/block.js';
import { codeSize } from '../il/machine-code.js';
import type { Span } from '../render/diagram.js';
import { printable } from '../render/lines.js';
import { headerRow, instructionRow } from '../render/views/rows.js';
import { spansView } from './boxes.js';
import { addressOf, addressWidth, codeListingOf, type MachineLine, machineSpans } from './code-listing.js';
import type { Notice } from './opening.js';
import { atPass, inMode, NO_CHOICE } from './place.js';
import type { Session } from './session.js';
import type { PlacedFinding } from './snapshot.js';
import { shortPlace } from './source.js';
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

/** A sentence in which backquotes mark code. */
export function Prose({ text }: { readonly text: string }): JSX.Element {
  return (
    <>
      {printable(text)
        .split('`')
        .map((part, at) => (at % 2 === 0 ? part : <code>{part}</code>))}
    </>
  );
}

export function NoticeBar({ text, undo, onDismiss }: Notice & { onDismiss?: () => void }): JSX.Element {
  return (
    <div class="notice bar" role="alert">
      <p>{text}</p>
      {undo && (
        <button class="button" onClick={undo}>
          Undo
        </button>
      )}
      {onDismiss && (
        <button class="button" onClick={onDismiss}>
          Dismiss
        </button>
      )}
    </div>
  );
}

export function SelectionTitle({
  session,
  name,
  children,
}: {
  session: Session;
  name: string;
  children?: ComponentChildren;
}): JSX.Element {
  return (
    <h3>
      <span class="name">{name}</span> {children}
      <button class="close" aria-label="Select nothing" onClick={() => session.select(undefined)}>
        ×
      </button>
    </h3>
  );
}

function printableSpans(spans: readonly Span[]): ComponentChildren {
  return spansView(spans.map((span) => ({ ...span, text: printable(span.text) })));
}

export function Statement({ subject }: { readonly subject: Subject }): JSX.Element {
  const { spans } =
    subject instanceof Block ? headerRow(subject, []) : instructionRow(subject, ['constants']);
  return <span class="dartil">{printableSpans(spans)}</span>;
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

/** Selects a subject of the last graph, which is where remarks and machine code are. */
function selectInLast({ go }: Session, subject: Subject | undefined, machine?: MachineLine): void {
  go((now) => {
    const { history, revealCount } = now;
    const pass = history.length - 1;
    const selection = subject && { history, pass, subject, isStruck: false };
    const place = machine === undefined ? atPass(now, pass) : { ...inMode(now, 'code'), pass };
    return {
      ...place,
      ...NO_CHOICE,
      selection,
      address: machine && addressOf(machine),
      revealCount: revealCount + 1,
    };
  });
}

/** Each press on a remark selects the next of its instructions. */
export function Remarks({
  session,
  remarks,
}: {
  session: Session;
  remarks: readonly GraphRemark[];
}): JSX.Element {
  const { snapshot, last, report, reached } = session;
  return (
    <Section title={snapshot === last ? 'Remarks' : 'Remarks on the last pass'} items={remarks}>
      {(remark) => {
        const instructions = report.instructions.get(remark)!;
        const next =
          instructions[
            (instructions.findIndex((each) => each === reached?.subject) + 1) % instructions.length
          ];
        return (
          <button onClick={() => selectInLast(session, next)}>
            <b class="warning">{headline(remark)}</b>{' '}
            <span class="dim">
              {remark.line !== undefined && printable(shortPlace(remark))}
              {remark.count > 1 && ` ×${remark.count}`}
            </span>
            <div>
              <Prose text={remark.message} />
            </div>
            {remark.advice && (
              <div class="dim">
                <b>help</b>: <Prose text={remark.advice} />
              </div>
            )}
          </button>
        );
      }}
    </Section>
  );
}

/** The code of some subjects of the last graph, and then their slow paths. */
export function MachineCode({
  session,
  subjects,
}: {
  session: Session;
  subjects: readonly Subject[];
}): JSX.Element | null {
  const { graph } = session.last;
  if (graph === undefined) return null;
  const { linesOf, slowPathsOf } = codeListingOf(graph);
  const slowPaths = new Set(subjects.flatMap((subject) => slowPathsOf.get(subject) ?? []));
  const parts = {
    'Machine code': subjects.flatMap((subject) => linesOf.get(subject) ?? []),
    'Slow path': [...slowPaths].flatMap(({ lines }) => lines),
  };
  const sections = Object.entries(parts).map(([title, lines]) => {
    const size = codeSize(lines.map(({ line }) => line));
    const width = addressWidth(lines);
    return (
      size > 0 && (
        <section aria-label={title}>
          <h3>
            {title} <span class="count">{size} bytes</span>
          </h3>
          <pre class="dartil">
            {lines.slice(0, LONGEST_LIST).map((each) => (
              <button onClick={() => selectInLast(session, each.owner, each)}>
                {printableSpans(machineSpans(each, width))}
              </button>
            ))}
            {lines.length > LONGEST_LIST && `and ${lines.length - LONGEST_LIST} more`}
          </pre>
        </section>
      )
    );
  });
  return <>{sections}</>;
}
