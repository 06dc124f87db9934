import type { JSX } from 'preact';
import { lineName } from '../explain/graph-report.js';
import { percent } from '../explain/render.js';
import { printable } from '../render/lines.js';
import { MachineCode, Remarks, Section, SelectionTitle, SubjectLink } from './panel.js';
import type { Session } from './session.js';
import { linesOf } from './source.js';

/** The details panel for a line of Dart: what it costs, and what it became. */
export function LineDetails({ session, line }: { session: Session; line: string }): JSX.Element {
  const { snapshot, last, report } = session;
  const [instructions = [], finals = []] = [snapshot, last].map(
    ({ graph }) => graph && linesOf(graph).get(line)?.instructions,
  );
  const share = report.shares?.lines[line];
  return (
    <>
      <SelectionTitle session={session} name={printable(line.split(/[\\/]/).at(-1)!)} />
      {share && (
        <p class="said">
          {percent(share.own)} of samples
          {share.total > share.own && `, and ${percent(share.total)} with what it calls`}.
        </p>
      )}
      {instructions.length === 0 && <p class="said">No instruction of this pass comes from this line.</p>}
      <Remarks session={session} remarks={report.remarks.filter((remark) => lineName(remark) === line)} />
      <Section title="Instructions" items={instructions}>
        {(subject) => <SubjectLink {...{ session, subject }} />}
      </Section>
      <MachineCode session={session} subjects={finals} />
    </>
  );
}
