export const SIDES = ['train', 'test'] as const;
export type Side = (typeof SIDES)[number];
export type PerSide<T> = Record<Side, T>;

export function perSide<T>(make: (side: Side) => T): PerSide<T> {
  return { train: make('train'), test: make('test') };
}

export async function perSideAsync<T>(make: (side: Side) => Promise<T>): Promise<PerSide<T>> {
  const [train, test] = await Promise.all([make('train'), make('test')]);
  return { train, test };
}
