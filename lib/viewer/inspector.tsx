import type { JSX } from 'preact';
import { partnerOf } from '../compare/diff.js';
import { percent } from '../explain/render.js';
import { printInstruction } from '../formats/vm-text/print.js';
import { printRange } from '../formats/vm-text/range.js';
import { printDartValue, printType } from '../formats/vm-text/values.js';
import { Block, successorsOf } from '../il/block.js';
import type { CidRange } from '../il/feedback.js';
import { framesOf, type Instruction, typeAtUse, type Use } from '../il/instruction.js';
import { printable } from '../render/lines.js';
import { shortPassLabel } from './dump.js';
import type { History, SubjectAtPass } from './history.js';
import { Findings, MachineCode, Remarks, Section, SelectionTitle, Statement, SubjectLink } from './panel.js';
import { atPass, type Picked } from './place.js';
import { shareOf } from './scene.js';
import type { Session } from './session.js';
import { chargedPlaceOf, shortPlace } from './source.js';
import { blockOf, nameOf, type Subject } from './subject.js';

interface Props<Shown extends Subject = Subject> {
  readonly session: Session;
  readonly subject: Shown;
}

interface SelectionProps {
  readonly session: Session;
  readonly selection: Picked;
}

/** Why the instruction shown is not simply the one that was picked. */
function fateOf({ place, reached }: Session, selection: Picked): string {
  const { pass, link } = reached!;
  if (selection.history !== place.history) return 'Only the other dump has it.';
  const picked = `${nameOf(selection.subject)} of ${shortPassLabel(place.history.compilation.pieces[selection.pass]!)}`;
  if (pass > place.pass) return 'It does not exist yet.';
  if (pass < place.pass) return 'It has been removed.';
  if (link === 'same') return '';
  return pass < selection.pass
    ? `It is later replaced by ${picked}.`
    : `It has taken the place of ${picked}.`;
}

/** The details panel for the selection. */
export function Inspector({ session, selection }: SelectionProps): JSX.Element {
  const { place, findings, diff, scene, report } = session;
  const { history } = place;
  const reached = session.reached!;
  const { pass, subject } = reached;
  const isOurs = selection.history === history;
  const change = scene?.changes.get(subject);
  const before = change === 'changed' || change === 'moved' ? partnerOf(subject, diff) : undefined;
  const heir = isOurs && pass === place.pass - 1 ? history.step(reached, 1)?.subject : undefined;
  const canFollow = isOurs && (history.isComplete || pass === history.length - 1);
  const final = canFollow ? history.at(reached, history.length - 1) : undefined;
  return (
    <>
      <SelectionTitle session={session} name={nameOf(subject)}>
        {change}
      </SelectionTitle>
      <p class="statement code">
        <Statement subject={subject} />
      </p>
      <p class="said">{fateOf(session, selection)}</p>
      <Section title="Before" items={before ? [before] : []}>
        {(was) => [<span class="code dim">{blockOf(was).name} </span>, <Statement subject={was} />]}
      </Section>
      <Section title="Replaced by" items={heir ? [heir] : []}>
        {(subject) => <SubjectLink {...{ session, subject }} />}
      </Section>
      <Findings session={session} findings={findings.filter((finding) => finding.subject === subject)} />
      <Remarks session={session} remarks={(final && report.remarksOn.get(final)) ?? []} />
      {!(subject instanceof Block) && <Facts {...{ session, subject }} />}
      {isOurs && pass === place.pass && <Links {...{ session, subject }} />}
      <MachineCode session={session} subjects={final ? [final] : []} />
      {isOurs && history.length > 1 && <ChangeHistory {...{ session, selection }} />}
    </>
  );
}

/** The VM names a range of classes after the owner of its target, which need not even be among them. */
function classesOf({ firstCid, lastCid, className }: CidRange): string {
  if (firstCid === lastCid) return className ?? `cid ${firstCid}`;
  return `${lastCid - firstCid + 1} classes, cid ${firstCid}-${lastCid}`;
}

function Facts({ session, subject }: Props<Instruction>): JSX.Element {
  const [place, share] = [chargedPlaceOf(subject), shareOf(subject, session.report)];
  const { type, range, representation, attributes } = subject;
  const deoptId = subject.deoptId ?? subject.comparison?.deoptId;
  const facts = {
    block: subject.block!.name,
    line:
      place &&
      `${subject.origin?.isInferred ? 'near ' : ''}${shortPlace({ ...place.frame, line: place.line })}`,
    time: share === undefined ? undefined : `${percent(share)} of samples, for this copy of its line`,
    type: type && printType(type),
    range: range && printRange(range),
    representation,
    'deopt id': deoptId?.toString(),
    position: subject.position?.toString(),
  };
  const entries = [
    ...(attributes.ic_data?.checks ?? []).map((check) => ({ ...check, classes: check.classes.join(', ') })),
    ...(attributes.targets ?? []).map((target) => ({ ...target, classes: classesOf(target) })),
  ];
  return (
    <>
      <dl>
        {Object.entries(facts).map(([name, text]) => text && [<dt>{name}</dt>, <dd>{printable(text)}</dd>])}
      </dl>
      {attributes.ic_data?.checks.length === 0 && <p class="said">Its inline cache is empty.</p>}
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
  const frames = framesOf(subject.environment ?? (isBlock ? undefined : subject.comparison?.environment));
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

function describe(subject: Subject): string {
  if (subject instanceof Block)
    return `${subject.name} → ${successorsOf(subject).map(nameOf).join(', ') || 'exit'}`;
  return `${subject.block!.name} ${printInstruction(subject, { environments: false, deoptIds: false, moves: false })}`;
}

/** The passes at which the selection came, changed in any way, was replaced, or went. */
function eventsOf(
  history: History,
  selection: SubjectAtPass,
): { pass: number; event: string; text: string }[] {
  let now = history.follow(selection, 0);
  const events = [{ pass: now.pass, event: now.pass === 0 ? '' : 'added', text: describe(now.subject) }];
  for (let pass = now.pass + 1; pass < history.length; pass++) {
    const next = history.step(now, 1);
    if (next === undefined || next.link === 'merged') {
      events.push({
        pass,
        event: 'removed',
        text: next === undefined ? '' : `its uses went to ${nameOf(next.subject)}`,
      });
      break;
    }
    now = next;
    const text = describe(now.subject);
    const event = now.link === 'replaced' ? 'replaced' : (history.changes(pass).get(now.subject) ?? '');
    if (text !== events.at(-1)!.text) events.push({ pass, event, text });
  }
  return events;
}

function ChangeHistory({ session, selection }: SelectionProps): JSX.Element {
  const { history, pass: shown } = session.place;
  if (!history.isComplete) return <p class="said">Comparing the passes…</p>;
  const events = eventsOf(history, selection);
  const current = events.findLast(({ pass }) => pass <= shown);
  return (
    <Section title="History" items={events}>
      {(entry) => (
        <button aria-current={entry === current} onClick={() => session.go((now) => atPass(now, entry.pass))}>
          <b>{shortPassLabel(history.compilation.pieces[entry.pass]!)}</b> {entry.event}
          <div class="code dim">{printable(entry.text)}</div>
        </button>
      )}
    </Section>
  );
}
