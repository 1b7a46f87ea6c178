import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

/**
 * Holds a table that may be wider than the page. The keyboard can scroll it. On a narrow page, where a number cut
 * at the edge would read as a smaller one, its rows are stacked instead.
 */
export function Scrolls({ label, children }: { label: string; children: ComponentChildren }): VNode {
  const frame = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const fit = (): void => {
      const element = frame.current;
      element?.removeAttribute('data-too-wide');
      element?.toggleAttribute('data-too-wide', element.scrollWidth > element.clientWidth);
    };
    fit();
    addEventListener('resize', fit);
    return () => removeEventListener('resize', fit);
  });
  return (
    <div ref={frame} class="scrolls" role="group" tabIndex={0} aria-label={label}>
      {children}
    </div>
  );
}
