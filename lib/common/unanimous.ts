/** The answer that all give. Undefined if they differ, or there is none. */
export function unanimous<Answer>(answers: readonly (Answer | undefined)[]): Answer | undefined {
  return answers.every((answer) => answer === answers[0]) ? answers[0] : undefined;
}
