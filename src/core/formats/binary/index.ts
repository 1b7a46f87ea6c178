// The adapters that need a large library, loaded when such a file is first met.
export { arrowRows } from './arrow';
export { parquetRows } from './parquet';
export { workbookRows } from './workbook';
