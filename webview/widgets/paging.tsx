import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { formatCount } from '../../src/core/format';
import { useFrame } from '../frame/context';
import { LinkButton } from '../ui/text';

interface Paging<T> {
  items: T[];
  /** Null where everything fits on one page. */
  pager: VNode | null;
  /** Turns to the page that holds this item. */
  turnTo: (index: number) => void;
}

/** One page of a list. On paper a list is whole. */
export function usePaging<T>(all: T[], size: number, noun: string): Paging<T> {
  const { printing } = useFrame().view;
  const [wanted, setWanted] = useState(0);
  const turnTo = (index: number): void => setWanted(index - (index % size));
  if (printing || all.length <= size) return { items: all, pager: null, turnTo };
  const start = wanted < all.length ? wanted : 0;
  const items = all.slice(start, start + size);
  // Not `disabled`, which would drop the focus on the last page.
  const turn = (label: string, index: number, possible: boolean): VNode => (
    <LinkButton
      aria-label={`${label} ${noun}`}
      aria-disabled={!possible}
      onClick={() => possible && turnTo(index)}
    >
      {label}
    </LinkButton>
  );
  const pager = (
    <div class="pager">
      <span>{`${formatCount(start + 1)}–${formatCount(start + items.length)} of ${formatCount(all.length)}`}</span>
      {turn('Previous', start - size, start > 0)}
      {turn('Next', start + size, start + size < all.length)}
    </div>
  );
  return { items, pager, turnTo };
}
