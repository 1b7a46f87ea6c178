// Small tables for the editor tests, the same on every run.

/** Rows of `id,size,noise,colour,price`, where price = 3·size + a little, and `shift` moves the sizes. */
function table({
  rows = 120,
  shift = 0,
  columns = ['id', 'size', 'noise', 'colour', 'price'],
  seed = 1,
} = {}) {
  let state = seed;
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const lines = Array.from({ length: rows }, (_, row) => {
    const size = 10 + shift + 4 * (random() + random());
    const cells = {
      id: seed * 1_000_000 + row,
      size: size.toFixed(2),
      noise: random().toFixed(3),
      colour: ['red', 'green', 'blue'][Math.floor(3 * random())],
      price: (3 * size + 8 * random()).toFixed(1),
      pred: (3 * size + 4).toFixed(1),
    };
    return columns.map((name) => cells[name]).join(',');
  });
  return [columns.join(','), ...lines, ''].join('\n');
}

const INPUTS = ['id', 'size', 'noise', 'colour'];
const trainTable = (options) => table({ rows: 200, ...options });
const testTable = (options) => table({ shift: 2, seed: 2, columns: INPUTS, ...options });

module.exports = { INPUTS, trainTable, testTable };
