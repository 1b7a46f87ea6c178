// What a file's name suggests. Its first bytes, never its name, decide how it is read.

/** Each may be followed by `.gz`. */
export const TABLE_EXTENSIONS = [
  'csv',
  'tsv',
  'parquet',
  'pq',
  'arrow',
  'arrows',
  'feather',
  'ipc',
  'xlsx',
  'xlsm',
  'jsonl',
  'ndjson',
];

const TABLE_NAME = new RegExp(`\\.(${TABLE_EXTENSIONS.join('|')})(\\.gz)?$`, 'i');

export const isTableName = (name: string): boolean => TABLE_NAME.test(name);

/** The name without the extensions of its format and compression. */
export const tableStem = (name: string): string =>
  name.replace(TABLE_NAME, '').replace(/\.(snappy|zstd|gz|lz4)$/i, '');

/** One part of a table, as Spark, DuckDB, pyarrow, Dask, Hive or Redshift names it. */
export const isPartName = (name: string): boolean =>
  /^(part[-.]\d|\d{6}_\d|\d{4}_part_\d|data_\d+\.|[\da-f]{32}-\d+\.)/i.test(name);
