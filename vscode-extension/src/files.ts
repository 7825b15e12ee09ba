import { Uri } from "vscode";

export const OUR_FILES = "**/{*.case.yaml,*.case.yml,casefile.yaml}";
export const CASE_SUFFIX = /\.case\.ya?ml$/;

export const isCase = (uri: Uri) => uri.scheme === "file" && CASE_SUFFIX.test(uri.path);
export const isConfig = (uri: Uri) => uri.scheme === "file" && nameOf(uri) === "casefile.yaml";
export const nameOf = (uri: Uri) => uri.path.slice(uri.path.lastIndexOf("/") + 1);
export const parentOf = (uri: Uri) => Uri.joinPath(uri, "..");

export function isAtOrBelow(uri: Uri, folder: Uri): boolean {
  return `${uri.toString()}/`.startsWith(folder.toString().replace(/\/?$/, "/"));
}
