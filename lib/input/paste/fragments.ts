/* Where one graph or fragment ends and the next begins, when no line of the VM's says so. */
import { isLabel } from '../../formats/vm-text/listing-lines.js';
import { blockIdOf, isIlKind, type LineKind, positionOf } from './line-kinds.js';
import { nameDefinedBy, type TextDraft } from './text-draft.js';

const ARROW = String.raw`[-=~]{1,20}>{1,3}|[→⇒⟶⟹↓⇓⬇]{1,9}`;
const WORD = String.raw`before|after|becomes?|(?:turns |is turned )?into|vs|versus|instead of|old|new|expected|actual`;
const SEPARATOR = new RegExp(
  String.raw`^(?:\/\/|#{1,6}|;{1,2})? ?(?:${ARROW}|[-=*]{0,20} ?(?:and |which )?(?:${WORD})(?: [\w ]{1,40})?[.:]? ?[-=*]{0,20})$`,
  'i',
);
const BRACKET = /[()[\]{}]/;

/** Whether a line says that what follows is another version of what stands above. */
export function isSeparator(plain: string): boolean {
  return SEPARATOR.test(plain);
}

/** Whether a line in the body of `draft` is the first of something else. */
export function startsAnotherGraph(draft: TextDraft, kind: LineKind, plain: string): boolean {
  if (kind === 'block') return startsWithBlock(draft, blockIdOf(plain));
  if (draft.isFramed || !(isIlKind(kind) || kind === 'machine')) return false;
  const hasHeaders = draft.blockIds.size > 0;
  if (hasHeaders && kind !== 'instruction') return draft.endsWithJump;
  if (draft.followsSeparator && (hasHeaders || draft.instructionCount > 0))
    return draft.isFragment || draft.endsWithJump;
  if (draft.names.has(nameDefinedBy(plain) ?? '')) return !hasHeaders || isApart(draft);
  return !hasHeaders && kind === 'instruction' && followsWords(draft, positionOf(plain));
}

function startsWithBlock(draft: TextDraft, id: number): boolean {
  const isRepeated = draft.blockIds.has(id);
  if (draft.isFramed) return isRepeated && id === 0 && draft.isInterrupted;
  if (draft.isFragment && (id === 0 || draft.followsSeparator || draft.isListing)) return true;
  return isRepeated && (id === 0 || isApart(draft));
}

/** In a whole graph, a name that is defined twice is a fault unless other text stands between. */
function isApart({ isInterrupted, isFragment, followsBlank, undecided }: TextDraft): boolean {
  return isInterrupted || (isFragment && (followsBlank || undecided.length > 0));
}

/** Whether words part a line from the loose lines above. The rest of a wrapped line has brackets, and is no word. */
function followsWords(draft: TextDraft, position: number | undefined): boolean {
  if (!draft.isInterrupted || !draft.isFragment || draft.isListing) return false;
  const goesOn = position !== undefined && position >= (draft.lastPosition ?? Infinity);
  return !goesOn && !draft.undecided.some(({ text }) => BRACKET.test(text));
}

/** Whether a line is part of `draft` whatever follows. Any other is so only if more of the graph does. */
export function continuesGraph(draft: TextDraft, kind: LineKind, plain: string): boolean {
  const hasHeaders = draft.blockIds.size > 0;
  switch (kind) {
    case 'block':
      return true;
    case 'machine':
      return !hasHeaders;
    case 'instruction':
    case 'il-comment':
      return !draft.isInterrupted || !hasHeaders || !draft.endsWithJump || positionOf(plain) !== undefined;
    case 'other':
      return (
        draft.isListing &&
        !draft.isInterrupted &&
        !draft.followsSeparator &&
        !isSeparator(plain) &&
        (plain.startsWith(';') || isLabel(plain))
      );
    default:
      return !(draft.isInterrupted || draft.followsSeparator) || positionOf(plain) !== undefined;
  }
}
