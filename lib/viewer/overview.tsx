import type { JSX } from 'preact';
import { countHidden, describeHidden } from '../compare/blind-spots.js';
import { useMemo } from 'preact/hooks';
import { counted } from '../common/counted.js';
import { isError } from '../diagnostics/diagnostic.js';
import { percent } from '../explain/render.js';
import { takeCensus } from '../query/census.js';
import { printable } from '../render/lines.js';
import { CHANGE_SIGNS } from './changes.js';
import { Findings, Remarks, Section, SubjectLink } from './panel.js';
import { matchingPass } from './place.js';
import type { Session } from './session.js';
import { isNote } from './snapshot.js';
import { canValidate, validationsOf } from './validation.js';

/** The details panel while nothing is selected: the graph as a whole, its findings and its changes. */
export function Overview({ session }: { readonly session: Session }): JSX.Element {
  const { place, snapshot, scene, highlights, settings, findings, report } = session;
  const { graph, status } = snapshot;
  const { name, file, line } = place.history.compilation.pieces[place.pass]!;
  const census = useMemo(() => graph && takeCensus(graph), [graph]);
  const changes = [...(scene?.changes ?? [])];
  return (
    <>
      <Findings session={session} findings={findings.filter((finding) => !isNote(finding))} />
      {snapshot === session.last && <Remarks session={session} remarks={report.remarks} />}
      <h3>Graph</h3>
      <dl>
        <dt>Function</dt>
        <dd>{printable(name)}</dd>
        <dt>Input</dt>
        <dd>{`${file}:${line}`}</dd>
        <dt>Verdict</dt>
        <dd>{status}</dd>
        {report.shares && [<dt>Time</dt>, <dd>{percent(report.shares.share)} of samples</dd>]}
        {census &&
          (['blocks', 'instructions', 'loops'] as const).map((what) => [
            <dt>{what}</dt>,
            <dd>{census[what]}</dd>,
          ])}
      </dl>
      <p class="said">{changeRemark(session)}</p>
      {settings.marksLoops && highlights?.marked.size === 0 && (
        <p class="said">No loop has a check, boxing, an allocation or a call.</p>
      )}
      <p class="said">{validationRemark(session)}</p>
      <Section title="● Costs in loops" items={[...(highlights?.marked ?? [])]}>
        {([subject, remark]) => <SubjectLink {...{ session, subject, remark }} />}
      </Section>
      {Object.entries(CHANGE_SIGNS).map(([kind, sign]) => (
        <Section title={`${sign} ${kind}`} items={changes.filter((change) => change[1] === kind)}>
          {([subject]) => <SubjectLink {...{ session, subject }} />}
        </Section>
      ))}
      <Findings title="Notes" session={session} findings={findings.filter(isNote)} />
    </>
  );
}

function validationRemark({
  dump,
  place: {
    history: { compilation },
  },
}: Session): string {
  if (!canValidate(dump, compilation)) return '';
  const result = validationsOf(dump).get(compilation);
  if (result === undefined) return 'Validating the passes…';
  if (typeof result === 'string') return `The passes were not validated: ${result}.`;
  const { steps, agreed, wrong, unchecked } = result;
  const outcome = `${counted(steps, 'pass', 'passes')} changed the code: ${agreed} agreed, ${wrong} wrong, ${unchecked} unchecked.`;
  return agreed === 0 ? outcome : `${outcome} Agreement is testing, and not proof.`;
}

function changeRemark({ place, diff, comparison, other, snapshot, last }: Session): string {
  if (place.baseline !== 'other') return diff?.isSame ? 'This pass changed no instruction.' : '';
  const { compilation } = place.history;
  const { title } = comparison!.against;
  if (other === undefined)
    return compilation.isOwn
      ? `${title} has no such function.`
      : `${title} has no such ${compilation.pieces[0]!.role}.`;
  const theirs = other.snapshot(matchingPass(place, other));
  const fault = theirs.findings.find(({ diagnostic }) => isError(diagnostic))?.diagnostic;
  if (theirs.graph === undefined)
    return printable(
      `The graph in ${title} could not be read, and is not compared: ${fault?.message} (line ${fault?.line}).`,
    );
  if (diff === undefined) return '';
  const source = `${title}, ${diff.before.pass ?? 'its only graph'}`;
  if (!diff.isSame) return `Compared with ${source}.`;
  // Only the pairing of whole dumps knows of namesakes, and which classes the numbers in two builds stand for.
  const pairing = comparison!.pairings.get(compilation);
  if (pairing?.status === 'changed' && snapshot === last) return `It tests for another class than ${source}.`;
  const { namesake } = pairing?.hidden ?? {};
  const hidden = { ...diff.hidden, ...(namesake && { namesake }) };
  if (countHidden(hidden) === 0) return `The same as ${source}.`;
  return `No visible difference from ${source}; ${describeHidden(hidden)}.`;
}
