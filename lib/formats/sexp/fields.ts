/* A field whose name is computed takes several times as long to reach, so those of every instruction are spelled out. */

export type Fields = Record<string, unknown>;

export function getField(source: Fields, field: string): unknown {
  switch (field) {
    case 'position':
      return source.position;
    case 'deoptId':
      return source.deoptId;
    case 'environment':
      return source.environment;
    case 'tokenPosition':
      return source.tokenPosition;
    case 'inliningId':
      return source.inliningId;
    case 'isCut':
      return source.isCut;
    case 'trailer':
      return source.trailer;
    case 'code':
      return source.code;
    case 'range':
      return source.range;
    case 'representation':
      return source.representation;
    default:
      return source[field];
  }
}

export function setField(target: Fields, field: string, value: unknown): void {
  if (field === 'position') target.position = value;
  else if (field === 'deoptId') target.deoptId = value;
  else if (field === 'type') target.type = value;
  else if (field === 'range') target.range = value;
  else if (field === 'representation') target.representation = value;
  else target[field] = value;
}
