// Elements are built here from text and nodes alone, so that nothing from a user's file is ever parsed as HTML.
export type Child = Node | string | null | undefined | false | Child[];

export interface Attributes {
  onClick?: () => void;
  /** Custom properties. The CSP forbids a style attribute, but not these. */
  vars?: Record<`--${string}`, string | number>;
  [name: string]: string | number | boolean | undefined | object;
}

function flatten(child: Child): (Node | string)[] {
  if (Array.isArray(child)) return child.flatMap(flatten);
  return child ? [child] : [];
}

function fill<T extends HTMLElement | SVGElement>(element: T, attributes: Attributes, children: Child[]): T {
  const { onClick, vars = {}, ...plain } = attributes;
  if (onClick) element.addEventListener('click', onClick);
  for (const [name, value] of Object.entries(vars)) element.style.setProperty(name, String(value));
  for (const [name, value] of Object.entries(plain)) {
    if (value === true) element.setAttribute(name, '');
    else if (typeof value === 'string' || typeof value === 'number')
      element.setAttribute(name, String(value));
  }
  element.append(...flatten(children));
  return element;
}

export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(
  tag: keyof SVGElementTagNameMap,
  attributes: Attributes,
  ...children: Child[]
): SVGElement {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

const FOCUSABLE = 'button, summary, vscode-button, [tabindex]';

/** Replaces the children. Focus passes to the element with the same `data-key`, else to the one in the same place. */
export function setChildren(parent: HTMLElement, ...children: Child[]): void {
  const focusable = (): HTMLElement[] => [...parent.querySelectorAll<HTMLElement>(FOCUSABLE)];
  const before = focusable();
  const place = document.hasFocus() ? before.findIndex((element) => element === document.activeElement) : -1;
  parent.replaceChildren(...flatten(children));
  if (place < 0) return;
  const { key } = before[place].dataset;
  const after = focusable();
  const same = key === undefined ? undefined : after.find((element) => element.dataset.key === key);
  (same ?? after.at(Math.min(place, after.length - 1)))?.focus({ preventScroll: true });
}

/** A sentence of the core's, with the names between its backticks set as code. */
export function prose(text: string): Child[] {
  return text.split(/`([^`]+)`/).map((piece, index) => (index % 2 ? el('code', {}, piece) : piece));
}

export function linkButton(
  label: Child,
  onClick: () => void,
  attributes: Attributes = {},
): HTMLButtonElement {
  return el('button', { type: 'button', class: 'link', onClick, ...attributes }, label);
}

export interface TableColumn {
  title: string;
  numeric?: boolean;
}

/** The first cell of each row is its header. */
export function table(label: string, columns: TableColumn[], rows: Child[][]): HTMLElement {
  const align = (index: number): string | undefined => (columns[index].numeric ? 'numeric' : undefined);
  const head = columns.map(({ title }, index) =>
    title ? el('th', { scope: 'col', class: align(index) }, title) : el('td'),
  );
  const cell = (content: Child, index: number): HTMLElement =>
    el(index ? 'td' : 'th', { scope: index ? undefined : 'row', class: align(index) }, content);
  return el(
    'table',
    { 'aria-label': label },
    el('thead', {}, el('tr', {}, head)),
    el(
      'tbody',
      {},
      rows.map((cells) => el('tr', {}, cells.map(cell))),
    ),
  );
}
