import type { ComponentChildren, VNode } from 'preact';
import { useFrame } from '../frame/context';

interface DisclosureProps {
  /** The name under which it is remembered. */
  id: string;
  summary: string;
  /** It holds the whole of the section with this id, so the navigation and printing open it. */
  whole?: boolean;
  children: ComponentChildren;
}

/** Opens and closes, and is found as it was left. What is folded away is not drawn. */
export function Disclosure({ id, summary, whole, children }: DisclosureProps): VNode {
  const { memory, remember, view } = useFrame();
  const open = memory.open.includes(id) || Boolean(whole && view.printing);
  const toggle = (event: Event): void => {
    event.preventDefault();
    remember({ open: open ? memory.open.filter((other) => other !== id) : [...memory.open, id] });
  };
  return (
    <details open={open} class={whole ? 'whole' : undefined}>
      <summary onClick={toggle}>{summary}</summary>
      {open && <div class="stack">{children}</div>}
    </details>
  );
}
