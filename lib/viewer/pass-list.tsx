import type { JSX } from 'preact';
import { passLabel } from '../input/piece.js';
import { CHANGE_SIGNS, type ChangeKind } from './changes.js';
import { StatusBadge } from './controls.js';
import { shortPassLabel } from './dump.js';
import { List, type Option } from './list.js';
import { atPass } from './place.js';
import type { Session } from './session.js';
import { passFindingsOf } from './validation.js';

export function PassList({ session }: { readonly session: Session }): JSX.Element {
  const { history, pass: chosen } = session.place;
  const wrong = new Set(passFindingsOf(session.dump, history.compilation).map(({ pass }) => pass));
  const optionAt = (pass: number): Option => {
    const piece = history.compilation.pieces[pass]!;
    const isKnown = pass === chosen || history.isKnown(pass);
    const isWrong = wrong.has(passLabel(piece));
    const isSame = isKnown && history.diff(pass)?.isSame === true;
    const content = (
      <>
        <span class="grow">{shortPassLabel(piece)}</span>
        {isKnown && <ChangeCounts changes={[...history.changes(pass).values()]} />}
        <StatusBadge status={isKnown ? history.snapshot(pass).status : undefined} isWrong={isWrong} />
      </>
    );
    return {
      title: `${piece.pass ?? ''}${isSame ? ': no visible change' : ''}`,
      content,
      isQuiet: isSame && !isWrong,
    };
  };
  const onChoose = (pass: number): void => session.go((now) => atPass(now, pass));
  return (
    <section class="passes">
      <div class="bar">
        <h2 class="grow">Passes</h2>
        <span class="dim">
          {chosen + 1} of {history.length}
        </span>
      </div>
      <List id="passes" label="Passes" count={history.length} {...{ chosen, optionAt, onChoose }} />
    </section>
  );
}

function ChangeCounts({ changes }: { readonly changes: readonly ChangeKind[] }): JSX.Element {
  const counts = Object.entries(CHANGE_SIGNS).map(([kind, sign]) => {
    const count = changes.filter((change) => change === kind).length;
    return (
      count > 0 && (
        <span class={kind} title={`${count} ${kind}`}>
          {sign}
          {count}
        </span>
      )
    );
  });
  return <span class="counts">{counts}</span>;
}
