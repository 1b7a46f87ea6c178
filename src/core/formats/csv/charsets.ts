// The build makes these libraries a file of their own, which all bundles share.
export { default as iconv } from 'iconv-lite';
export { chardet } from 'jschardet';
