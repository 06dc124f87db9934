/** A name without the `@123` that the VM puts after each private part of it. The number stands for a library. */
export function withoutPrivateKeys(name: string): string {
  return name.replace(/@\d+/g, '');
}
