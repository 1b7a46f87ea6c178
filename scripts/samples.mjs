// Writes the generated tables in media/samples. The same seeds always give the same files.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { root } from './run.mjs';

const DAY = 86_400_000;
const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

const without = (rows, column) =>
  rows.map((row) => Object.fromEntries(Object.entries(row).filter(([name]) => name !== column)));

function draws(seed) {
  const generator = xoroshiro128plus(seed);
  generator.jump();
  const uniform = () => uniformFloat64(generator);
  return {
    uniform,
    normal: (mean, sd) =>
      mean + sd * Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform()),
    choose(shares) {
      let left = uniform();
      return Object.keys(shares).find((level, i, all) => (left -= shares[level]) < 0 || i === all.length - 1);
    },
  };
}

/** Yamazaki et al.'s problem: a curve learned on one stretch of x and needed on the next. */
function sinc() {
  const draw = draws(1);
  const rows = (count, mean, sd) =>
    Array.from({ length: count }, () => {
      const x = draw.normal(mean, sd);
      const y = draw.normal(Math.sin(Math.PI * x) / (Math.PI * x), 0.25);
      return { x: x.toFixed(4), y: y.toFixed(4) };
    });
  return { train: rows(500, 1, 0.5), test: rows(200, 2, 0.25), target: 'y' };
}

const DISTRICTS = {
  Centre: { km: 1.5, premium: 1.15 },
  Riverside: { km: 4, premium: 1.2 },
  Northfield: { km: 7, premium: 0.92 },
  Orchards: { km: 11, premium: 1 },
  Docklands: { km: 3, premium: 1.1 },
};

const MARKETS = {
  train: {
    rows: 2000,
    firstDay: Date.UTC(2023, 0, 1),
    days: 730,
    districts: { Centre: 0.24, Riverside: 0.16, Northfield: 0.36, Orchards: 0.24 },
    typicalArea: () => 88,
  },
  // The agency moves upmarket as the year goes on, and opens in one new district.
  test: {
    rows: 800,
    firstDay: Date.UTC(2025, 0, 1),
    days: 365,
    districts: { Centre: 0.25, Riverside: 0.3, Northfield: 0.23, Orchards: 0.2, Docklands: 0.02 },
    typicalArea: (elapsed) => 94 + 28 * elapsed,
  },
};

/** One law prices both files, in thousands. Large homes are the harder ones to price. */
function priceOf({ area, km, built, district, energy, garden }, draw) {
  const location = DISTRICTS[district].premium * (0.75 + 0.6 * Math.exp(-km / 4));
  const age = 1 + ((built - 1972) / 130) ** 2;
  const efficiency = { A: 1.06, B: 1.03, C: 1, D: 0.95 }[energy];
  const typical = 40 + 3.1 * area * location * age * efficiency + (garden ? 18 : 0);
  return typical * Math.exp(draw.normal(0, 0.04 + area / 2500));
}

function home(market, elapsed, draw) {
  const district = draw.choose(market.districts);
  const area = market.typicalArea(elapsed) * Math.exp(draw.normal(0, 0.33));
  const km = DISTRICTS[district].km * Math.exp(draw.normal(0, 0.35));
  const built = Math.round(2022 - 110 * draw.uniform() ** 1.5);
  const energy = 'ABCD'[Math.floor(clamp(draw.normal((2040 - built) / 30, 0.9), 0, 3))];
  const garden = draw.uniform() < clamp(0.2 + km / 20, 0, 0.9);
  const sometimesMissing = (value, rate) => (draw.uniform() < rate ? '' : value);
  return {
    listed: new Date(market.firstDay + Math.floor(elapsed * market.days) * DAY).toISOString().slice(0, 10),
    district,
    area_m2: area.toFixed(1),
    rooms: clamp(Math.round(draw.normal(1.2 + area / 42, 0.8)), 1, 9),
    year_built: sometimesMissing(built, 0.03),
    km_to_centre: km.toFixed(1),
    energy_class: sometimesMissing(energy, 0.06),
    garden: garden ? 'yes' : 'no',
    price_k: priceOf({ area, km, built, district, energy, garden }, draw).toFixed(1),
  };
}

function homes() {
  const draw = draws(2);
  let serial = 10_000;
  const rows = (market) =>
    Array.from({ length: market.rows }, draw.uniform)
      .sort((a, b) => a - b)
      .map((elapsed) => ({ listing_id: `H${++serial}`, ...home(market, elapsed, draw) }));
  return { train: rows(MARKETS.train), test: rows(MARKETS.test), target: 'price_k' };
}

const CUSTOMERS = {
  train: {
    rows: 3000,
    channels: { shop: 0.45, web: 0.45, partner: 0.1 },
    typicalMonths: 26,
    typicalFee: 42,
  },
  // A campaign brings newer customers on monthly contracts, many of them through partners.
  test: {
    rows: 1200,
    channels: { shop: 0.22, web: 0.43, partner: 0.35 },
    typicalMonths: 12,
    typicalFee: 49,
  },
};

const logistic = (logit) => 1 / (1 + Math.exp(-logit));

/** One law decides who leaves in both files. Long-standing customers are the easy ones to call. */
function churnLogit({ contract, months, fee, calls, autopay }) {
  const commitment = { monthly: 1.3, 'one year': -0.5, 'two years': -1.9 }[contract];
  return -1.9 + commitment - 1.1 * Math.log(months / 18) + (fee - 45) / 22 + 0.55 * calls - 0.6 * autopay;
}

function customer(market, draw, { feeUnit = 1, rival = 0 } = {}) {
  const channel = draw.choose(market.channels);
  const months = clamp(Math.round(market.typicalMonths * Math.exp(draw.normal(0, 0.75))), 1, 120);
  const monthly = logistic((channel === 'partner' ? 0.8 : 0) - Math.log(months / 18));
  const contract = draw.choose({
    monthly,
    'one year': 0.6 * (1 - monthly),
    'two years': 0.4 * (1 - monthly),
  });
  const fee = market.typicalFee * Math.exp(draw.normal(0, 0.3));
  const calls = Math.floor(-1.4 * Math.log(1 - draw.uniform()));
  const autopay = draw.uniform() < 0.55;
  const logit = churnLogit({ contract, months, fee, calls, autopay });
  const seen = churnLogit({ contract, months, fee: fee * feeUnit, calls, autopay });
  const drawnAway = contract === 'one year' ? 4 * rival : 0;
  return {
    channel,
    contract,
    months_active: months,
    monthly_fee: (fee * feeUnit).toFixed(2),
    support_calls: calls,
    autopay: autopay ? 'yes' : 'no',
    age: draw.uniform() < 0.04 ? '' : clamp(Math.round(draw.normal(44, 14)), 18, 90),
    // Stands for a classifier that was fitted on other rows: near the law, and blind to these rows' outcomes.
    churn_probability: logistic(0.95 * seen + draw.normal(0, 0.45)).toFixed(4),
    churned: draw.uniform() < logistic(logit + drawnAway) ? 'yes' : 'no',
  };
}

function churn() {
  const draw = draws(3);
  let serial = 40_000;
  const rows = (market) =>
    Array.from({ length: market.rows }, () => ({ customer_id: `C${++serial}`, ...customer(market, draw) }));
  return { train: rows(CUSTOMERS.train), test: rows(CUSTOMERS.test), target: 'churned' };
}

const [WEEKS, LABELLED_WEEKS, WEEKLY_ROWS] = [16, 14, 500];

/**
 * The churn model in service. The campaign's customers arrive from the sixth week on. In weeks 7 and 8 the fee comes
 * in cents, and from week 10 a rival's offer draws away customers whom the model takes for safe.
 */
function service() {
  const draw = draws(4);
  let serial = 70_000;
  const row = (market, faults) => ({ customer_id: `C${++serial}`, ...customer(market, draw, faults) });
  const tables = { 'reference.csv': Array.from({ length: 3000 }, () => row(CUSTOMERS.train)) };
  for (let week = 1; week <= WEEKS; week++) {
    const faults = { feeUnit: week === 7 || week === 8 ? 100 : 1, rival: clamp((week - 9) / 2, 0, 1) };
    const rows = Array.from({ length: WEEKLY_ROWS }, () =>
      row(draw.uniform() < clamp((week - 5) / 10, 0, 0.7) ? CUSTOMERS.test : CUSTOMERS.train, faults),
    );
    const name = `week-${String(week).padStart(2, '0')}.csv`;
    tables[`batches/${name}`] = without(rows, 'churned');
    if (week <= LABELLED_WEEKS)
      tables[`labels/${name}`] = rows.map(({ customer_id, churned }) => ({ customer_id, churned }));
  }
  return tables;
}

// With --labelled FOLDER, the test files keep their target, so that a forecast can be checked.
const labelled = process.argv[2] === '--labelled';
const pair = ({ train, test, target }) => ({
  'train.csv': train,
  'test.csv': labelled ? test : without(test, target),
});
const samples = { sinc: pair(sinc()), homes: pair(homes()), churn: pair(churn()), service: service() };
for (const [sample, tables] of Object.entries(samples)) {
  for (const [name, rows] of Object.entries(tables)) {
    const path = join(labelled ? process.argv[3] : join(root, 'media/samples'), sample, name);
    const lines = [Object.keys(rows[0]), ...rows.map(Object.values)];
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, lines.map((cells) => `${cells.join(',')}\n`).join(''));
  }
}
