import { window } from "vscode";
import { forNotification } from "./text";

type Choices = Record<string, () => unknown>;

/** Does not wait for the answer: a notification may stay unanswered for ever. */
function notifier(show: (message: string, ...items: string[]) => Thenable<string | undefined>) {
  return (message: string, choices: Choices = {}): void => {
    void show(forNotification(message), ...Object.keys(choices)).then(
      (choice) => choice && choices[choice]?.(),
    );
  };
}

export const inform = notifier(window.showInformationMessage);
export const warn = notifier(window.showWarningMessage);
export const complain = notifier(window.showErrorMessage);
