/** What a judge says. A dump hides things, so there is a third answer, and it must never be shown as either other. */
export type Answer = 'yes' | 'no' | 'cannot tell';

export function answerOf(isSo: boolean): Answer {
  return isSo ? 'yes' : 'no';
}

/** Logical or: one yes is enough, and otherwise one doubt. */
export function anyOf(answers: readonly Answer[]): Answer {
  return answers.includes('yes') ? 'yes' : answers.includes('cannot tell') ? 'cannot tell' : 'no';
}

/** The answer on which several possibilities agree. There must be at least one. */
export function agreed(answers: readonly Answer[]): Answer {
  return answers.every((answer) => answer === answers[0]) ? answers[0]! : 'cannot tell';
}
