import type { ComponentChildren, VNode } from 'preact';

interface TableColumn {
  title: string;
  numeric?: boolean;
}

interface TableProps {
  label: string;
  columns: TableColumn[];
  /** The first cell of each row is its header. */
  rows: ComponentChildren[][];
  /** One for each row, where rows that hold a control may change places. */
  keys?: (string | number)[];
}

export function Table({ label, columns, rows, keys }: TableProps): VNode {
  const align = (index: number): string | undefined => (columns[index].numeric ? 'numeric' : undefined);
  return (
    <table aria-label={label}>
      <thead>
        <tr>
          {columns.map(({ title }, index) =>
            title ? (
              <th scope="col" class={align(index)}>
                {title}
              </th>
            ) : (
              <td />
            ),
          )}
        </tr>
      </thead>
      <tbody>
        {rows.map(([header, ...cells], row) => (
          <tr key={keys?.[row]}>
            <th scope="row" class={align(0)}>
              {header}
            </th>
            {cells.map((cell, index) => (
              <td class={align(index + 1)} data-title={columns[index + 1].title}>
                {cell}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
