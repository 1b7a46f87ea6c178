import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { LinkButton } from '../ui/text';
import { useFrame } from './context';

/** A section is the current one once its top is this near the navigation, in pixels. */
const READING_LINE = 60;

/** Scrolls to a section, and opens it if it folds: its disclosure has the section's id. */
export function useGoTo(): (id: string) => void {
  const { memory, remember } = useFrame();
  return (id) => {
    const section = document.getElementById(id);
    if (section?.querySelector(':scope > details.whole') && !memory.open.includes(id))
      remember({ open: [...memory.open, id] });
    // In a notebook the page is a frame, and the notebook around it should stay where it is.
    section?.scrollIntoView({ container: 'nearest' } as ScrollIntoViewOptions);
    document.getElementById(`${id}-title`)?.focus({ preventScroll: true });
  };
}

export function Navigation({ links }: { links: { id: string; title: string }[] }): VNode {
  const bar = useRef<HTMLElement>(null);
  const [current, setCurrent] = useState(links[0].id);
  const goTo = useGoTo();
  useEffect(() => {
    const follow = (): void => {
      const height = bar.current?.offsetHeight ?? 0;
      // The bar wraps in a narrow panel, and scrolling must clear it.
      document.documentElement.style.setProperty('--nav-height', `${height}px`);
      const topOf = (id: string): number => document.getElementById(id)?.getBoundingClientRect().top ?? NaN;
      setCurrent((links.findLast(({ id }) => topOf(id) < height + READING_LINE) ?? links[0]).id);
    };
    const listening = new AbortController();
    for (const type of ['scroll', 'resize']) addEventListener(type, follow, { signal: listening.signal });
    follow();
    return () => listening.abort();
  }, [links]);
  return (
    <nav ref={bar} aria-label="Parts">
      <div>
        {links.map(({ id, title }) => (
          <LinkButton key={id} aria-current={id === current} onClick={() => goTo(id)}>
            {title}
          </LinkButton>
        ))}
      </div>
    </nav>
  );
}
