import { el, linkButton, type Child } from './dom';
import type { Page } from './page';
import { columnsSection } from './parts/columns';
import { errorSection } from './parts/error';
import { figures } from './parts/figures';
import { files } from './parts/files';
import { modelSection } from './parts/model';
import { notesSection } from './parts/notes';
import { rowsSection } from './parts/rows';
import { timelineSection } from './parts/timeline';
import { verdict } from './parts/verdict';
import { weightsSection } from './parts/weights';
import { keepPlaceOnResize } from './place';
import './styles/base.css';
import './styles/page.css';
import './styles/parts.css';
import { drawSection, hasAnswer, isShown, type Section } from './widgets';

const SECTIONS = [
  columnsSection,
  errorSection,
  modelSection,
  weightsSection,
  rowsSection,
  timelineSection,
  notesSection,
];

function goTo(id: string): void {
  document.getElementById(id)?.scrollIntoView();
  document.getElementById(`${id}-title`)?.focus({ preventScroll: true });
}

function navigation(page: Page, sections: Section[]): HTMLElement {
  const link = (id: string, title: string): HTMLElement =>
    linkButton(title, () => goTo(id), { 'data-to': id });
  const links = [
    link('verdict', 'Verdict'),
    ...sections.map((section) =>
      page.when((view) => isShown(section, view), link(section.id, section.title)),
    ),
  ];
  const markCurrent = (): void => {
    const reached = ({ hidden, dataset }: HTMLElement): boolean =>
      !hidden &&
      (document.getElementById(dataset.to ?? '')?.getBoundingClientRect().top ?? 0) < innerHeight / 4;
    const current = (scrollY > 0 && links.findLast(reached)) || links[0];
    for (const one of links) one.ariaCurrent = String(one === current);
  };
  addEventListener('scroll', markCurrent, { passive: true });
  markCurrent();
  return page.when(hasAnswer, el('nav', { 'aria-label': 'Parts' }, el('div', {}, links)));
}

/** What only one of the two has. */
interface Extras {
  masthead?: Child;
  setup?: Child;
  sections?: Section[];
  status?: Child;
}

/** The page that the panel and the HTML report share. */
export function mount(page: Page, { masthead, setup, sections = [], status }: Extras): void {
  const all = [...SECTIONS, ...sections];
  keepPlaceOnResize();
  document.body.append(
    navigation(page, all),
    el(
      'main',
      {},
      el(
        'div',
        { id: 'verdict', class: 'stack' },
        masthead,
        files(page),
        verdict(page),
        figures(page),
        setup,
      ),
      all.map((section) => drawSection(page, section)),
      status,
    ),
  );
}
