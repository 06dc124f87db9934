import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { classes } from './boxes.js';

/** Must match page.css. */
const ROW_HEIGHT = 24;
const SPARE_ROWS = 60;

export interface Option {
  readonly title: string;
  readonly content: ComponentChildren;
  readonly isQuiet?: boolean;
}

interface ListProps {
  readonly id: string;
  readonly label: string;
  readonly count: number;
  /** Changes when the user sorts or filters, which takes the list to its top. */
  readonly arrangement?: string;
  readonly chosen: number;
  readonly optionAt: (index: number) => Option;
  readonly onChoose: (index: number) => void;
}

/** A clicked list does not take the focus, so that the arrow keys still step through the passes. */
function leaveFocus(event: MouseEvent): void {
  event.preventDefault();
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
}

/** A list box that makes elements only for the rows near its window, since a program may have 50,000 functions. */
export function List({ id, label, count, arrangement, chosen, optionAt, onChoose }: ListProps): JSX.Element {
  const element = useRef<HTMLDivElement>(null);
  const [scrollTop, setScrollTop] = useState(0);
  useLayoutEffect(() => {
    const list = element.current!;
    const top = Math.max(0, chosen) * ROW_HEIGHT;
    if (top < list.scrollTop || top + ROW_HEIGHT > list.scrollTop + list.clientHeight) {
      list.scrollTop = top - list.clientHeight / 2;
    }
    setScrollTop(list.scrollTop);
  }, [chosen, count]);
  const arranged = useRef(arrangement);
  useLayoutEffect(() => {
    if (arranged.current === arrangement) return;
    arranged.current = arrangement;
    setScrollTop((element.current!.scrollTop = 0));
  }, [arrangement]);

  const first = Math.max(0, Math.floor(scrollTop / ROW_HEIGHT) - SPARE_ROWS);
  const end = Math.min(count, Math.ceil((scrollTop + innerHeight) / ROW_HEIGHT) + SPARE_ROWS);
  const options = Array.from({ length: Math.max(0, end - first) }, (_, place) => {
    const index = first + place;
    const { title, content, isQuiet } = optionAt(index);
    return (
      <div
        key={index}
        id={`${id}-${index}`}
        role="option"
        class={classes('option', isQuiet && 'quiet')}
        title={title}
        aria-selected={index === chosen}
        aria-setsize={count}
        aria-posinset={index + 1}
        onMouseDown={leaveFocus}
        onClick={() => onChoose(index)}
      >
        {content}
      </div>
    );
  });
  return (
    <div
      ref={element}
      id={id}
      class="list"
      role="listbox"
      tabIndex={0}
      aria-label={label}
      aria-activedescendant={chosen < 0 ? undefined : `${id}-${chosen}`}
      onScroll={({ currentTarget }) => setScrollTop(currentTarget.scrollTop)}
    >
      <div style={`height:${count * ROW_HEIGHT}px;padding-top:${first * ROW_HEIGHT}px`}>{options}</div>
    </div>
  );
}
