import type { VNode } from 'preact';
import type { RowToLabel } from '../../../src/core/forecast/result';
import { usePage, type WithHost } from '../../frame/context';
import { LinkButton } from '../../ui/text';
import { Dropdown, TextField } from '../../ui/toolkit';

interface InputProps extends WithHost {
  entry: RowToLabel;
  classes: string[] | undefined;
}

const numberProblem = (text: string): string | undefined =>
  Number.isFinite(Number(text)) ? undefined : 'Enter a number, such as 12.5.';

function LabelInput({ entry: { row, line, label }, classes, host }: InputProps): VNode {
  const value = host.options.enteredLabels.find((entered) => entered.row === row)?.label ?? label ?? '';
  const name = `Label for line ${line}`;
  const enter = (text: string): void => {
    if (text !== value) host.send({ type: 'enterLabel', fileRow: row, label: text });
  };
  if (classes) {
    const choices = ['', ...classes].map((one) => ({ value: one, label: one || 'No label' }));
    return <Dropdown label={name} hideLabel choices={choices} value={value} onChange={enter} />;
  }
  return (
    <TextField
      label={name}
      hideLabel
      placeholder="No label"
      value={value}
      check={numberProblem}
      onChange={enter}
    />
  );
}

/** Enter in a field goes on to the next row's, unless its text was refused. */
function goToNextField({ key, target, currentTarget }: KeyboardEvent): void {
  const field = 'vscode-text-field';
  if (key !== 'Enter' || !(target as Element).matches(field)) return;
  if (numberProblem((target as HTMLInputElement).value)) return;
  (currentTarget as Element).nextElementSibling?.querySelector<HTMLElement>(field)?.focus();
}

interface RowProps extends Omit<InputProps, 'host'> {
  columns: string[];
}

export function LabelRow({ entry, columns, classes }: RowProps): VNode {
  const { host, view } = usePage();
  const { line, values, label } = entry;
  const source = view.fileNames.test === null ? 'train' : 'test';
  return (
    <li class="label-row" onKeyUp={goToNextField}>
      {host ? (
        // The Tab key goes from one label to the next.
        <LinkButton
          tabIndex={-1}
          aria-label={`Open line ${line}`}
          onClick={() => host.send({ type: 'openPlace', place: { source, line } })}
        >
          {line}
        </LinkButton>
      ) : (
        <span>{line}</span>
      )}
      <dl>
        {columns.map((column, index) => (
          <div>
            <dt title={column}>{column}</dt>
            <dd title={values[index]}>{values[index] || '–'}</dd>
          </div>
        ))}
      </dl>
      {host ? <LabelInput entry={entry} classes={classes} host={host} /> : <span>{label}</span>}
    </li>
  );
}
