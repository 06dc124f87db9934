import type { JSX } from 'preact';
import { countHidden, describeHidden } from '../compare/blind-spots.js';
import { useMemo } from 'preact/hooks';
import { takeCensus } from '../query/census.js';
import { printable } from '../render/lines.js';
import { CHANGE_SIGNS } from './changes.js';
import { Findings, Section, SubjectLink } from './panel.js';
import type { Session } from './session.js';
import { isNote } from './snapshot.js';

/** The details panel while nothing is selected: the graph as a whole, its findings and its changes. */
export function Overview({ session }: { readonly session: Session }): JSX.Element {
  const { place, snapshot, scene, highlights, settings } = session;
  const { graph, status, findings } = snapshot;
  const { name, file, line } = place.history.compilation.pieces[place.pass]!;
  const census = useMemo(() => graph && takeCensus(graph), [graph]);
  const changes = [...(scene?.changes ?? [])];
  return (
    <>
      <h3>Graph</h3>
      <dl>
        <dt>Function</dt>
        <dd>{printable(name)}</dd>
        <dt>Source</dt>
        <dd>{`${file}:${line}`}</dd>
        <dt>Verdict</dt>
        <dd>{status}</dd>
        {census &&
          (['blocks', 'instructions', 'loops'] as const).map((what) => [
            <dt>{what}</dt>,
            <dd>{census[what]}</dd>,
          ])}
      </dl>
      <p class="remark">{changeRemark(session)}</p>
      {settings.marksLoops && highlights?.marked.size === 0 && (
        <p class="remark">No loop has a check, boxing, an allocation or a call.</p>
      )}
      <Findings session={session} findings={findings.filter((finding) => !isNote(finding))} />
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

function changeRemark({ settings, diff, pairings, place, against }: Session): string {
  if (settings.baseline !== 'other') return diff?.isSame ? 'This pass changed no instruction.' : '';
  if (diff !== undefined) {
    const other = `${against?.title}, ${diff.before.pass ?? 'its only graph'}`;
    if (!diff.isSame) return `Compared with ${other}.`;
    // Only the pairing of whole dumps knows of namesakes.
    const { namesake } = pairings.get(place.history.compilation)?.hidden ?? {};
    const hidden = { ...diff.hidden, ...(namesake && { namesake }) };
    if (countHidden(hidden) === 0) return `The same as ${other}.`;
    return `No visible difference from ${other}; ${describeHidden(hidden)}.`;
  }
  return pairings.has(place.history.compilation) ? `${against?.title} has no such graph.` : 'Comparing…';
}
