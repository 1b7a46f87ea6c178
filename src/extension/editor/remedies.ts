import { listWords } from '../../core/format';
import type { PanelState } from '../../protocol';
import { findColumn } from '../choose/column-choices';
import { ignoring, including, type OptionsChange } from '../option-changes';

export type Remedy = { title: string } & (
  { action: 'apply'; change: OptionsChange } | { action: 'changeType' | 'show'; column: string }
);

/** The quick fixes for a finding or header that concerns these columns. None of them edits a file. */
export function remediesFor({ options, report }: PanelState, names: string[]): Remedy[] {
  const columns = names.flatMap((name) => findColumn(report?.columns ?? [], name) ?? []);
  const withRole = (wanted: string): string[] =>
    columns.filter(({ role }) => role === wanted).map(({ name }) => name);
  const quoted = (listed: string[]): string => listWords(listed.map((name) => `"${name}"`));
  const [inputs, ignored] = [withRole('input'), withRole('ignored')];
  const remedies: Remedy[] = [];
  if (inputs.length > 0) {
    remedies.push({ title: `Ignore ${quoted(inputs)}`, action: 'apply', change: ignoring(options, inputs) });
  }
  if (ignored.length > 0) {
    remedies.push({
      title: `Put ${quoted(ignored)} back`,
      action: 'apply',
      change: including(options, ignored),
    });
  }
  if (columns.length === 1) {
    const [{ name: column }] = columns;
    remedies.push(
      { title: `Change the type of "${column}"…`, action: 'changeType', column },
      { title: `Show "${column}" in the panel`, action: 'show', column },
    );
  }
  return remedies;
}
