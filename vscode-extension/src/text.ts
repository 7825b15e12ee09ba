/** Keeps file names and program output from being read as markup where they are shown. */

/** Notifications turn `[label](command:…)` into a link. */
export const forNotification = (text: string) => text.replaceAll("](", "]\u200b(");

/** Labels turn `$(name)` into an icon. */
export const forLabel = (text: string) => text.replaceAll("$(", "$\u200b(");

export function forTerminal(text: string): string {
  const spell = (control: string) => `\\x${control.charCodeAt(0).toString(16).padStart(2, "0")}`;
  return text.replace(/(?![\n\t])\p{Cc}/gu, spell).replaceAll("\n", "\r\n");
}

export const messageOf = (error: unknown) =>
  error instanceof Error ? error.message : String(error);
