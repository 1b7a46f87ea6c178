// The generated pairs that the speed benchmark times, and its targets.

/** Normal numbers beside peer_speed.py. Each job is a list of our flags. */
const plain = (rows, inputs, ...jobs) => ({ maker: 'big', size: [rows, inputs], peer: 'peer_speed', jobs });
/** Skewed numbers, gaps and categories beside peer_mixed.py: rows, numbers, categories, levels. */
const mixed = (...size) => ({ maker: 'mixed', size, peer: 'peer_mixed', jobs: ['default'] });
const withoutPeer = (shape) => ({ ...shape, peer: null });

export const FLAGS = { linear: ['--basis', 'linear'], default: [] };

const small = plain(1000, 20, 'default');
const medium = plain(100_000, 20, 'linear', 'default');
const large = plain(1_000_000, 20, 'linear', 'default');
const wide = plain(20_000, 500, 'linear');
const million = mixed(1_000_000, 12, 8, 30);
const millionClasses = mixed(1_000_000, 12, 8, 30, 'classes');
const hundredThousand = mixed(100_000, 12, 8, 30);
const business = mixed(10_000, 12, 8, 30);
const manyLevels = mixed(3000, 3, 5, 500);
const manyCategories = mixed(10_000, 4, 100, 8);
const manyNumbers = mixed(2000, 1000, 0, 1);
const flat = mixed(200, 5000, 0, 1);

export const nameOf = ({ maker, size }) => [maker, ...size].join(' ');

/** A target needs some shapes; `value` takes their results, in that order. */
const target = (what, shapes, value, low, high = Infinity) => ({ what, shapes, value, low, high });

const faster = (shape, least, job = 'default') =>
  target(
    `times as fast: ${nameOf(shape)}, ${job}`,
    [shape],
    (own) => own.peer.seconds / own[job].seconds,
    least,
  );

const worstJob = (shape, value) => Math.max(...shape.jobs.map(value));

const leaner = (shape, most) =>
  target(
    `memory ÷ the peer's: ${nameOf(shape)}`,
    [shape],
    (own) => worstJob(shape, (job) => own[job].peakMiB) / own.peer.peakMiB,
    0,
    most,
  );

const tenfold = (of, from, to) =>
  Object.entries({ time: 'seconds', memory: 'peakMiB' }).map(([name, key]) =>
    target(
      `${name} for ten times the ${of}: ${nameOf(to)}`,
      [from, to],
      (less, more) => worstJob(to, (job) => more[job][key] / less[job][key]),
      0,
      12,
    ),
  );

const firstVerdict = (shape) => ({
  ...target(
    `first verdict ÷ the peer's run: ${nameOf(shape)}`,
    [shape],
    (own) => own.firstVerdict / own.peer.seconds,
    0,
    0.1,
  ),
  inEditor: true,
});

export const TARGETS = [
  faster(small, 1),
  faster(medium, 3, 'linear'),
  faster(large, 3, 'linear'),
  faster(large, 1.5),
  faster(wide, 1, 'linear'),
  faster(million, 3),
  faster(millionClasses, 2.5),
  faster(hundredThousand, 2),
  faster(business, 2),
  faster(manyLevels, 1.8),
  faster(manyCategories, 1.8),
  faster(manyNumbers, 1.5),
  faster(flat, 1),
  leaner(large, 0.5),
  leaner(million, 0.65),
  leaner(millionClasses, 0.65),
  ...tenfold('rows', medium, large),
  ...tenfold('rows', hundredThousand, million),
  ...tenfold('columns', withoutPeer(mixed(2000, 100, 0, 1)), manyNumbers),
  ...tenfold('columns', withoutPeer(mixed(10_000, 4, 10, 8)), manyCategories),
  ...tenfold('levels', withoutPeer(mixed(3000, 3, 5, 50)), manyLevels),
  ...[large, million, millionClasses].map(firstVerdict),
];
