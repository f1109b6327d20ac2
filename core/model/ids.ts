/** `stem` if it is free, and else the first free one of `stem_2`, `stem_3`… */
export function freshId(stem: string, taken: { has(id: string): boolean }): string {
  if (stem !== '' && !taken.has(stem)) return stem;
  // A longer number, as in `sales_2026`, is part of the name.
  const base = stem.replace(/_\d{1,3}$/, '') || 'node';
  let count = 2;
  while (taken.has(`${base}_${count}`)) count++;
  return `${base}_${count}`;
}

export function idRefusal(id: string, taken: { has(id: string): boolean }): string | undefined {
  if (id.trim() === '') return 'A node needs an id.';
  return taken.has(id) ? `Another node has the id "${id}". Choose a different one.` : undefined;
}
