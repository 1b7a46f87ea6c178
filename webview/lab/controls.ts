import { formatNumber } from '../../src/core/format';
import { type Child, el } from '../dom';
import { type Control, slider } from '../toolkit';

export interface Dial<Key extends string> {
  key: Key;
  label: string;
  /** A slider's stops, ascending. */
  stops: number[];
  format?: (value: number) => string;
}

/** Rounded, so that two sliders at one reading hold exactly the same number. */
export function steps(low: number, high: number, step: number): number[] {
  return Array.from({ length: Math.round((high - low) / step) + 1 }, (_, i) => +(low + i * step).toFixed(6));
}

function dial<Key extends string>(
  { key, label, stops, format = formatNumber }: Dial<Key>,
  change: (settings: Partial<Record<Key, number>>) => void,
): Control<Record<Key, number>> {
  const control = slider(label, {
    format: (index) => format(stops[index]),
    onInput: (index) => change({ [key]: stops[index] } as Record<Key, number>),
  });
  return {
    element: control.element,
    set(settings): void {
      const value = stops.findLastIndex((stop) => stop <= settings[key]);
      control.set({ min: 0, max: stops.length - 1, step: 1, value });
    },
  };
}

/** Sliders under one heading, each bound to a setting; `more` follows them. */
export function dials<Key extends string>(
  title: string,
  change: (settings: Partial<Record<Key, number>>) => void,
  specs: Dial<Key>[],
  more?: Child,
): Control<Record<Key, number>> {
  const controls = specs.map((spec) => dial(spec, change));
  return {
    element: group(
      title,
      controls.map(({ element }) => element),
      more,
    ),
    set: (settings) => controls.forEach((control) => control.set(settings)),
  };
}

export function group(title: string, ...children: Child[]): HTMLElement {
  return el('fieldset', {}, el('legend', {}, title), el('div', { class: 'fields' }, children));
}

/** A button that loads settings, and shows as pressed while they hold. */
export function presetButton(label: Child, onClick: () => void): HTMLButtonElement {
  return el('button', { type: 'button', class: 'preset', 'aria-pressed': 'false', onClick }, label);
}

export const SEED_DIAL: Dial<'seed'> = { key: 'seed', label: 'Random seed', stops: steps(1, 20, 1) };
