/* The compiler's tables are JSON whose shape no SDK promises, so one that cannot be read counts as absent. */

type Fields = Readonly<Record<string, unknown>>;

export function parsedOrAbsent(text: string | undefined): unknown {
  try {
    return text === undefined ? undefined : (JSON.parse(text) as unknown);
  } catch {
    return undefined;
  }
}

export function fieldsOf(json: unknown): Fields {
  return Object(json) as Fields;
}

export function itemsOf(json: unknown): readonly unknown[] {
  return Array.isArray(json) ? json : [];
}
