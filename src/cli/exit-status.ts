export const EXIT = { done: 0, conditionMet: 1, badInput: 2, fault: 3, cannotTell: 4 } as const;
