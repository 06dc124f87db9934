import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { counted } from '../common/counted.js';
import { percent } from '../explain/render.js';
import { parseFunctionName } from '../vm/function-name.js';
import type { Dump, ListedCompilation } from './dump.js';
import { List, type Option } from './list.js';
import { Choice, SearchBox, StatusBadge } from './controls.js';
import { inCompilation } from './place.js';
import { knownReportOf } from './remarks.js';
import { LEAST_SHARE } from './scene.js';
import type { Session } from './session.js';
import type { Order } from './settings.js';
import { statusesOf } from './survey.js';
import { passFindingsOf } from './validation.js';

const shareOf = (dump: Dump, each: ListedCompilation): number =>
  knownReportOf(dump, each)?.shares?.share ?? 0;

const remarkCountOf = (dump: Dump, each: ListedCompilation): number =>
  knownReportOf(dump, each)?.remarks.length ?? 0;

const hasProfile = (dump: Dump): boolean => dump.compilations.some((each) => shareOf(dump, each) > 0);

function orderOf({ dump, settings: { order } }: Session): Order {
  if (order === undefined || order === 'time') return hasProfile(dump) ? 'time' : 'dump';
  return order;
}

/** The whole name is the best match, then the member's, then a part of it. An inlinee comes after its function. */
function closenessOf({ shortName, isOwn }: ListedCompilation, word: string | undefined): number {
  if (word === undefined) return 0;
  const name = shortName.toLowerCase();
  const fit = [name.includes(word), name.endsWith(`.${word}`), name === word].lastIndexOf(true);
  return 2 * fit + Number(isOwn);
}

/** The functions that match every word of the filter. A word matches part of the name, or a badge as in `is:invalid`. */
export function listFunctions(session: Session): readonly ListedCompilation[] {
  const { dump, comparison, settings } = session;
  const words = settings.filter.toLowerCase().split(/\s+/).filter(Boolean);
  const order = orderOf(session);
  if (words.length === 0 && order === 'dump') return dump.compilations;
  const matches = (compilation: ListedCompilation, word: string): boolean => {
    const isWrong = passFindingsOf(dump, compilation).length > 0;
    const states = [
      statusesOf(dump).get(compilation),
      comparison?.pairings.get(compilation)?.status,
      isWrong && 'wrong',
    ];
    const names = `${compilation.shortName} ${compilation.name}`.toLowerCase();
    return names.includes(word) || states.some((state) => state && word === `is:${state}`);
  };
  const weightOf = order === 'dump' ? () => 0 : order === 'time' ? shareOf : remarkCountOf;
  return dump.compilations
    .filter((compilation) => words.every((word) => matches(compilation, word)))
    .map((compilation) => ({
      compilation,
      closeness: closenessOf(compilation, words[0]),
      weight: weightOf(dump, compilation),
    }))
    .sort((a, b) => b.closeness - a.closeness || b.weight - a.weight)
    .map(({ compilation }) => compilation);
}

function optionOf({ dump, comparison }: Session, compilation: ListedCompilation): Option {
  const { name, shortName, copy, pieces, fileLabel } = compilation;
  const paired = comparison?.pairings.get(compilation)?.status ?? 'same';
  const library = dump.fileLabels.length > 1 ? fileLabel : parseFunctionName(name).library.split('/').at(-1);
  const [share, remarkCount] = [shareOf(dump, compilation), remarkCountOf(dump, compilation)];
  const content = (
    <>
      <span class="grow">
        {shortName}
        {copy > 1 && ` #${copy}`} <span class="dim">{compilation.isOwn ? library : pieces[0]!.role}</span>
      </span>
      {paired === 'no-visible-difference' ? (
        <span class="counts dim" title="No visible difference">
          ≈
        </span>
      ) : (
        paired !== 'same' && <span class="counts warning">{paired.replace('-', ' ')}</span>
      )}
      <StatusBadge
        status={statusesOf(dump).get(compilation)}
        isWrong={passFindingsOf(dump, compilation).length > 0}
      />
      {remarkCount > 0 && (
        <span class="remark" title={counted(remarkCount, 'remark')}>
          {remarkCount}
        </span>
      )}
      {share >= LEAST_SHARE && (
        <span class="share" title="Of all samples, with what was inlined here">
          {percent(share)}
        </span>
      )}
    </>
  );
  return { title: `${name}\n${pieces[0]!.file}`, content, isQuiet: !compilation.isOwn };
}

interface FunctionListProps {
  readonly session: Session;
  readonly listed: readonly ListedCompilation[];
  readonly onStep: (direction: 1 | -1) => void;
}

export function FunctionList({ session, listed, onStep }: FunctionListProps): JSX.Element {
  const { dump, settings, changeSettings } = session;
  const chosen = listed.indexOf(session.place.history.compilation);
  const choose = (index: number): void => session.go((now) => inCompilation(now, listed[index]!));
  /** Whether the arrows chose a function since the last letter was typed. */
  const hasStepped = useRef(false);
  const onKeyDown = (event: KeyboardEvent): void => {
    const target = event.target as HTMLElement;
    if (event.shiftKey || target.matches('select') || !['ArrowUp', 'ArrowDown', 'Enter'].includes(event.key))
      return;
    event.preventDefault();
    if (event.key !== 'Enter') {
      hasStepped.current = true;
      return onStep(event.key === 'ArrowUp' ? -1 : 1);
    }
    if (listed.length === 0) return;
    if (settings.filter.trim() !== '' && !hasStepped.current) choose(0);
    target.blur();
  };
  const onFilter = (filter: string): void => {
    hasStepped.current = false;
    changeSettings({ filter });
  };
  const order = orderOf(session);
  return (
    <section class="functions" onKeyDown={onKeyDown}>
      <div class="bar">
        <SearchBox
          label="Search functions"
          placeholder="Search ( / )"
          title="Words of the name, and is:invalid, is:incomplete, is:wrong, is:changed or is:added"
          value={settings.filter}
          onChange={onFilter}
        />
        <span class="dim">{listed.length}</span>
        <Choice<Order>
          label="Sort functions"
          value={order}
          options={{ dump: 'In order', ...(hasProfile(dump) && { time: 'By time' }), remarks: 'By remarks' }}
          onChange={(order) => changeSettings({ order })}
        />
      </div>
      <List
        id="functions"
        label="Functions"
        count={listed.length}
        arrangement={order + settings.filter}
        chosen={chosen}
        optionAt={(index) => optionOf(session, listed[index]!)}
        onChoose={choose}
      />
    </section>
  );
}
