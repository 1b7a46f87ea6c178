import { el } from '../dom';
import type { Control } from '../toolkit';

/** A tab list with one stop for the Tab key. The tab `tab-NAME` controls the element `page-NAME`. */
export function tabList<Name extends string>(
  titles: Record<Name, string>,
  onSelect: (name: Name) => void,
): Control<Name> {
  const names = Object.keys(titles) as Name[];
  const tabs = names.map((name, index) => {
    const tab = el(
      'button',
      {
        type: 'button',
        role: 'tab',
        id: `tab-${name}`,
        'aria-controls': `page-${name}`,
        onClick: () => onSelect(name),
      },
      titles[name],
    );
    const moves = new Map([
      ['ArrowLeft', index - 1],
      ['ArrowRight', (index + 1) % names.length],
      ['Home', 0],
      ['End', -1],
    ]);
    tab.addEventListener('keydown', (event) => {
      const to = moves.get(event.key);
      if (to === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      tabs.at(to)?.focus();
      tabs.at(to)?.click();
    });
    return tab;
  });
  return {
    element: el('div', { role: 'tablist', 'aria-label': 'Experiments' }, tabs),
    set(selected): void {
      tabs.forEach((tab, index) => {
        tab.ariaSelected = String(names[index] === selected);
        tab.tabIndex = names[index] === selected ? 0 : -1;
      });
    },
  };
}
