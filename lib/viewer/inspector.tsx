import type { JSX } from 'preact';
import { partnerOf } from '../compare/diff.js';
import { printInstruction } from '../formats/vm-text/print.js';
import { printRange } from '../formats/vm-text/range.js';
import { printDartValue, printType } from '../formats/vm-text/values.js';
import { Block, successorsOf } from '../il/block.js';
import { type Environment, type Instruction, typeAtUse, type Use } from '../il/instruction.js';
import { codeSize } from '../il/machine-code.js';
import { printable } from '../render/lines.js';
import { changesOf } from './changes.js';
import { shortPassLabel } from './dump.js';
import type { History, SubjectAtPass } from './history.js';
import { Findings, Section, Statement, SubjectLink } from './panel.js';
import type { Session } from './session.js';
import { blockOf, nameOf, type Subject } from './subject.js';

interface Props<Shown extends Subject = Subject> {
  readonly session: Session;
  readonly subject: Shown;
}

interface SelectionProps {
  readonly session: Session;
  readonly selection: SubjectAtPass;
}

/** The details panel for the selection. */
export function Inspector({ session, selection }: SelectionProps): JSX.Element {
  const { place, snapshot, diff, scene } = session;
  const { pass, subject } = place.history.follow(selection, place.pass);
  const isOurs = place.history.has(selection);
  const absence = ['It has been removed.', '', 'It does not exist yet.'][Math.sign(pass - place.pass) + 1];
  const change = scene?.changes.get(subject);
  const before = change === 'changed' || change === 'moved' ? partnerOf(subject, diff) : undefined;
  return (
    <>
      <h3>
        <span class="name">{nameOf(subject)}</span> {change}
        <button class="close" aria-label="Select nothing" onClick={() => session.select(undefined)}>
          ×
        </button>
      </h3>
      <p class="statement code">
        <Statement subject={subject} />
      </p>
      <p class="remark">{isOurs ? absence : 'Only the other dump has it.'}</p>
      <Section title="Before" items={before ? [before] : []}>
        {(was) => [<span class="code dim">{blockOf(was).name} </span>, <Statement subject={was} />]}
      </Section>
      <Findings
        session={session}
        findings={snapshot.findings.filter((finding) => finding.subject === subject)}
      />
      {!(subject instanceof Block) && <Facts {...{ session, subject }} />}
      {isOurs && pass === place.pass && <Links {...{ session, subject }} />}
      <MachineCode {...{ session, subject }} />
      {isOurs && place.history.length > 1 && <ChangeHistory {...{ session, selection }} />}
    </>
  );
}

function Facts({ subject }: Props<Instruction>): JSX.Element {
  const { type, range, representation, attributes } = subject;
  const deoptId = subject.deoptId ?? subject.comparison?.deoptId;
  const facts = {
    block: subject.block!.name,
    type: type && printType(type),
    range: range && printRange(range),
    representation,
    'deopt id': deoptId?.toString(),
    position: subject.position?.toString(),
  };
  const entries = [
    ...(attributes.ic_data?.checks ?? []).map((check) => ({ ...check, classes: check.classes.join(', ') })),
    ...(attributes.targets ?? []).map((target) => ({
      ...target,
      classes: target.className ?? `cid ${target.firstCid}`,
    })),
  ];
  return (
    <>
      <dl>
        {Object.entries(facts).map(([name, text]) => text && [<dt>{name}</dt>, <dd>{printable(text)}</dd>])}
      </dl>
      {attributes.ic_data?.checks.length === 0 && <p class="remark">Its inline cache is empty.</p>}
      <Section
        title={attributes.ic_data?.isMegamorphic ? 'Inline cache, megamorphic' : 'Inline cache'}
        items={entries}
      >
        {({ classes, target, count }) => (
          <span class="code">
            {printable(`${classes} → ${printDartValue(target)}`)} {count !== undefined && <b>×{count}</b>}
          </span>
        )}
      </Section>
    </>
  );
}

function Links({ session, subject }: Props): JSX.Element {
  const toBlock = (block: Block): JSX.Element =>
    block.isDefined ? <SubjectLink session={session} subject={block} /> : <Statement subject={block} />;
  const toDefinition = (use: Use): JSX.Element => {
    const { name, definition } = use.value;
    const type = typeAtUse(use);
    const remark = use.location ?? (type && printable(printType(type)));
    if (definition === undefined) return <span class="code">{`${name} ${remark ?? ''}`}</span>;
    return <SubjectLink {...{ session, remark }} subject={definition} />;
  };
  const isBlock = subject instanceof Block;
  const frames: Environment[] = [];
  const innermost = subject.environment ?? (isBlock ? undefined : subject.comparison?.environment);
  for (let frame = innermost; frame !== undefined; frame = frame.outer) frames.push(frame);
  return (
    <>
      <Section title="Predecessors" items={isBlock ? subject.predecessors : []} children={toBlock} />
      <Section title="Inputs" items={isBlock ? [] : subject.inputs} children={toDefinition} />
      <Section
        title="Successors"
        items={isBlock ? successorsOf(subject) : subject.successors}
        children={toBlock}
      />
      <Section
        title="Uses"
        items={[...(session.highlights?.users ?? [])].sort((a, b) => Number(b[1]) - Number(a[1]))}
      >
        {([user, isInput]) => (
          <SubjectLink session={session} subject={user} remark={isInput ? '' : 'in environment'} />
        )}
      </Section>
      {frames.map(({ entries }, depth) => (
        <Section
          title={depth === 0 ? 'Environment' : `Caller ${depth}`}
          items={entries}
          children={toDefinition}
        />
      ))}
    </>
  );
}

function MachineCode({ subject: { code } }: Props): JSX.Element | null {
  if (code === undefined || code.length === 0) return null;
  return (
    <section aria-label="Machine code">
      <h3>
        Machine code <span class="count">{codeSize(code)} bytes</span>
      </h3>
      <pre>
        {code.map(({ kind, text }) => printable(kind === 'comment' ? `;; ${text}` : text)).join('\n')}
      </pre>
    </section>
  );
}

function describe(subject: Subject): string {
  if (subject instanceof Block)
    return `${subject.name} → ${successorsOf(subject).map(nameOf).join(', ') || 'exit'}`;
  return `${subject.block!.name} ${printInstruction(subject, { environments: false, deoptIds: false, moves: false })}`;
}

/** The passes at which the selection came, changed in any way, or went. */
function eventsOf(
  history: History,
  selection: SubjectAtPass,
): { pass: number; event: string; text: string }[] {
  let { pass, subject }: { pass: number; subject: Subject | undefined } = history.follow(selection, 0);
  const events = [{ pass, event: pass === 0 ? '' : 'added', text: describe(subject) }];
  while (subject !== undefined && ++pass < history.length) {
    const diff = history.diff(pass);
    subject = partnerOf(subject, diff);
    const text = subject === undefined ? '' : describe(subject);
    if (text === events.at(-1)!.text) continue;
    events.push({
      pass,
      event: subject === undefined ? 'removed' : (changesOf(diff).get(subject) ?? ''),
      text,
    });
  }
  return events;
}

function ChangeHistory({ session, selection }: SelectionProps): JSX.Element {
  const { history, pass: shown } = session.place;
  if (!history.isComplete) return <p class="remark">Comparing the passes…</p>;
  const events = eventsOf(history, selection);
  const current = events.findLast(({ pass }) => pass <= shown);
  return (
    <Section title="History" items={events}>
      {(entry) => (
        <button
          aria-current={entry === current}
          onClick={() => session.setPlace((now) => ({ ...now, pass: entry.pass }))}
        >
          <b>{shortPassLabel(history.compilation.pieces[entry.pass]!)}</b> {entry.event}
          <div class="code dim">{printable(entry.text)}</div>
        </button>
      )}
    </Section>
  );
}
