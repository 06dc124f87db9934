/* The lists of functions and of passes. */
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { GraphDiff } from '../compare/diff.js';
import { parseFunctionName } from '../vm/function-name.js';
import { useBackgroundWork } from './background.js';
import { CHANGE_SIGNS, changesOf } from './changes.js';
import { type ListedCompilation, shortPassLabel } from './dump.js';
import { List, type Option } from './list.js';
import { inCompilation } from './place.js';
import type { Session } from './session.js';
import type { Status } from './snapshot.js';
import { surveyStatuses } from './survey.js';

/** The functions that match every word of a query. A word matches part of the name, or a badge as in `is:invalid`. */
export function filterFunctions(
  { dump, pairings }: Session,
  statuses: ReadonlyMap<ListedCompilation, Status>,
  query: string,
): readonly ListedCompilation[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return dump.compilations;
  const found = dump.compilations.filter((compilation) => {
    const names = `${compilation.shortName} ${compilation.name}`.toLowerCase();
    const states = [statuses.get(compilation), pairings.get(compilation)?.status];
    return words.every((word) => names.includes(word) || states.some((state) => word === `is:${state}`));
  });
  const isExact = ({ shortName }: ListedCompilation): number => Number(shortName.toLowerCase() === words[0]);
  return found.sort((a, b) => isExact(b) - isExact(a));
}

export function useStatuses({ dump }: Session): ReadonlyMap<ListedCompilation, Status> {
  const statuses = useMemo(() => new Map<ListedCompilation, Status>(), [dump]);
  useBackgroundWork(() => surveyStatuses(dump, statuses), [statuses]);
  return statuses;
}

interface FunctionListProps {
  readonly session: Session;
  readonly statuses: ReadonlyMap<ListedCompilation, Status>;
  readonly listed: readonly ListedCompilation[];
  readonly query: string;
  readonly onQuery: (query: string) => void;
  readonly onStep: (direction: 1 | -1) => void;
}

export function FunctionList({
  session,
  statuses,
  listed,
  query,
  onQuery,
  onStep,
}: FunctionListProps): JSX.Element {
  const chosen = listed.indexOf(session.place.history.compilation);
  const choose = (index: number): void => session.setPlace((now) => inCompilation(now, listed[index]!));
  const optionAt = (index: number): Option => {
    const compilation = listed[index]!;
    const { name, shortName, copy, pieces } = compilation;
    const paired = session.pairings.get(compilation)?.status ?? 'same';
    const remark = compilation.isOwn ? parseFunctionName(name).library.split('/').at(-1) : pieces[0]!.role;
    const content = (
      <>
        <span class="grow">
          {shortName}
          {copy > 1 && ` #${copy}`} <span class="dim">{remark}</span>
        </span>
        {(paired === 'changed' || paired === 'added') && <span class="counts warning">{paired}</span>}
        {paired === 'no-visible-difference' && (
          <span class="counts dim" title="No visible difference">
            ≈
          </span>
        )}
        <StatusBadge status={statuses.get(compilation)} />
      </>
    );
    return { title: name, content, isQuiet: !compilation.isOwn };
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.shiftKey || !['ArrowUp', 'ArrowDown', 'Enter'].includes(event.key)) return;
    event.preventDefault();
    if (event.key !== 'Enter') return onStep(event.key === 'ArrowUp' ? -1 : 1);
    if (chosen < 0 && listed.length > 0) choose(0);
    (event.target as HTMLElement).blur();
  };
  return (
    <section class="functions" onKeyDown={onKeyDown}>
      <div class="bar">
        <input
          type="search"
          placeholder="Search functions ( / )"
          aria-label="Search functions"
          title="Words of the name, and is:invalid, is:incomplete, is:changed or is:added"
          value={query}
          onInput={({ currentTarget }) => onQuery(currentTarget.value)}
        />
        <span class="dim">{listed.length}</span>
      </div>
      <List
        id="functions"
        label="Functions"
        count={listed.length}
        {...{ chosen, optionAt }}
        onChoose={choose}
      />
    </section>
  );
}

export function PassList({ session }: { readonly session: Session }): JSX.Element {
  const { history, pass: chosen } = session.place;
  const optionAt = (pass: number): Option => {
    const piece = history.compilation.pieces[pass]!;
    const isKnown = pass === chosen || history.isKnown(pass);
    const diff = isKnown ? history.diff(pass) : undefined;
    const content = (
      <>
        <span class="grow">{shortPassLabel(piece)}</span>
        {diff && <ChangeCounts diff={diff} />}
        <StatusBadge status={isKnown ? history.snapshot(pass).status : undefined} />
      </>
    );
    return {
      title: `${piece.pass ?? ''}${diff?.isSame ? ': no visible change' : ''}`,
      content,
      isQuiet: diff?.isSame,
    };
  };
  const onChoose = (pass: number): void => session.setPlace((now) => ({ ...now, pass }));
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

function ChangeCounts({ diff }: { readonly diff: GraphDiff }): JSX.Element {
  const changes = [...changesOf(diff).values()];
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

export function StatusBadge({ status }: { readonly status: Status | undefined }): JSX.Element | null {
  if (status === undefined || status === 'valid') return null;
  return <span class={`badge ${status === 'incomplete' ? 'warning' : 'error'}`}>{status}</span>;
}
