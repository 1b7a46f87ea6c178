// Controls that are bound to one option.
import type { VNode } from 'preact';
import type { Options } from '../../../src/core/options';
import type { ColumnReport } from '../../../src/core/shift/result';
import { usePage, type WithHost } from '../../frame/context';
import { Checkbox, Dropdown, TextField } from '../../ui/toolkit';
import { choicesOf } from '../../wording';

type ListedOption =
  'task' | 'predictionScale' | 'model' | 'basis' | 'priorMean' | 'posterior' | 'window' | 'whenUnsure';

interface OptionListProps<Name extends ListedOption> extends WithHost {
  label: string;
  name: Name;
  names: Record<Options[Name], string>;
}

export function OptionList<Name extends ListedOption>({
  host,
  label,
  name,
  names,
}: OptionListProps<Name>): VNode {
  return (
    <Dropdown
      label={label}
      choices={choicesOf(names)}
      value={host.options[name]}
      onChange={(value) => host.change({ [name]: value })}
    />
  );
}

export function IncludeRows({ host }: WithHost): VNode {
  return (
    <Checkbox
      label="Put rows’ values and ids into exported reports"
      checked={host.options.includeRows}
      onChange={(includeRows) => host.change({ includeRows })}
    />
  );
}

const NUMBER_RULES = {
  any: { allows: Number.isFinite, problem: 'Enter a number.' },
  probability: {
    allows: (value: number) => value >= 0 && value <= 1,
    problem: 'Enter a number from 0 to 1.',
  },
  positive: { allows: (value: number) => value > 0 && value < Infinity, problem: 'Enter a number above 0.' },
  whole: {
    allows: (value: number) => Number.isSafeInteger(value) && value >= 0,
    problem: 'Enter a whole number.',
  },
  count: {
    allows: (value: number) => Number.isSafeInteger(value) && value > 0,
    problem: 'Enter a whole number above 0.',
  },
};

interface NumberFieldProps {
  label: string;
  rule: keyof typeof NUMBER_RULES;
  value: number | undefined;
  /** What an empty field means. */
  placeholder: string;
  onChange: (value: number | undefined) => void;
}

export function NumberField({ label, rule, value, placeholder, onChange }: NumberFieldProps): VNode {
  const { allows, problem } = NUMBER_RULES[rule];
  return (
    <TextField
      label={label}
      value={String(value ?? '')}
      placeholder={placeholder}
      check={(text) => (!text || allows(Number(text)) ? undefined : problem)}
      onChange={(text) => onChange(text ? Number(text) : undefined)}
    />
  );
}

/** The items of a list typed with commas between them. */
export function listOf(text: string): string[] {
  return text
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean);
}

interface ColumnPickerProps {
  label: string;
  /** The words for choosing no column. */
  none: string;
  offers: (column: ColumnReport) => boolean;
  /** Offered before the columns. */
  more?: string[];
  chosen: string | null | undefined;
  onChange: (name: string | undefined) => void;
}

/** A list of the columns or, where a failure has left them unknown, a field to type a name in. */
export function ColumnPicker({ label, none, offers, more = [], chosen, onChange }: ColumnPickerProps): VNode {
  const { report } = usePage().view;
  const value = chosen ?? '';
  const choose = (name: string): void => onChange(name || undefined);
  if (!report) return <TextField label={label} value={value} placeholder={none} onChange={choose} />;
  const { compare } = new Intl.Collator('en', { numeric: true });
  const names = report.columns.filter(offers).map(({ name }) => name);
  const offered = new Set([...more, ...[value, ...names].sort(compare)].filter(Boolean));
  const choices = [{ value: '', label: none }, ...[...offered].map((name) => ({ value: name, label: name }))];
  return <Dropdown label={label} choices={choices} value={value} onChange={choose} />;
}
