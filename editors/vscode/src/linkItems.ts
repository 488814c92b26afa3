/** The rows of the Links view. */
import * as vscode from "vscode";
import { toRange } from "./display";
import type { Links, Outbound, Problem, Source } from "./protocol";

export interface LinkItem extends vscode.TreeItem {
  children?: LinkItem[];
}

/** How many columns of a line to keep before its link, which a narrow view must still show. */
const LEAD = 16;
const WIDE_LETTER = /[\u2e80-\ud7a3\uff00-\uff60\u{1f300}-\u{3ffff}]/u;

function open(uri: vscode.Uri, selection?: vscode.Range): vscode.Command {
  return { title: "Open", command: "vscode.open", arguments: [uri, { selection }] };
}

function shortLead(before: string): string {
  let kept = "";
  let columns = 0;
  for (const letter of [...before].reverse()) {
    columns += WIDE_LETTER.test(letter) ? 2 : 1;
    // Drops what is left of a word that the cut went through.
    if (columns > LEAD) return `…${letter === " " ? kept : kept.replace(/^[!-~]* /, "")}`;
    kept = letter + kept;
  }
  return kept;
}

function contextLabel(context: string, text: string): vscode.TreeItemLabel {
  const line = context.trim();
  const bracketed = line.indexOf(`[${text}`);
  const start = bracketed < 0 ? line.indexOf(text) : bracketed + 1;
  if (!text || start < 0) return { label: line };
  const lead = shortLead(line.slice(0, start));
  return { label: lead + line.slice(start), highlights: [[lead.length, lead.length + text.length]] };
}

function sourceItem(source: Source): LinkItem {
  const uri = vscode.Uri.parse(source.uri);
  return {
    id: source.uri,
    label: source.title,
    description: source.path,
    tooltip: `${source.title}\n${source.path}`,
    iconPath: new vscode.ThemeIcon("markdown"),
    collapsibleState: vscode.TreeItemCollapsibleState.Expanded,
    children: source.links.map(({ range, text, context }) => ({
      label: contextLabel(context, text),
      tooltip: `${source.path}:${range.start.line + 1}\n${context.trim()}`,
      command: open(uri, toRange(range)),
    })),
  };
}

function outboundItem(link: Outbound, from: vscode.Uri): LinkItem {
  const line = link.line ?? 0;
  return {
    label: link.text || link.title || link.target,
    description: link.target,
    tooltip: link.path ? `${link.title ?? ""}\n${link.path}:${line + 1}`.trim() : link.target,
    iconPath: new vscode.ThemeIcon(link.external ? "globe" : "arrow-right"),
    // A link that leaves the project is shown where it is written; opening it stays the user's choice.
    command: link.uri
      ? open(vscode.Uri.parse(link.uri), new vscode.Range(line, 0, line, 0))
      : open(from, toRange(link.range)),
  };
}

function brokenItem(problem: Problem): LinkItem {
  return {
    label: problem.target,
    description: `${problem.code}, line ${problem.range.start.line + 1}`,
    tooltip: problem.message,
    iconPath: new vscode.ThemeIcon("warning", new vscode.ThemeColor("list.warningForeground")),
    command: open(vscode.Uri.parse(problem.uri), toRange(problem.range)),
  };
}

function section(label: string, children: LinkItem[], total = children.length): LinkItem[] {
  if (total === 0) return [];
  const collapsibleState = vscode.TreeItemCollapsibleState.Expanded;
  return [{ id: label, label, description: String(total), collapsibleState, children }];
}

export function linkItems({ backlinks, outbound, broken }: Links, file: vscode.Uri): LinkItem[] {
  const inbound = backlinks.reduce((sum, source) => sum + source.links.length, 0);
  const internalFirst = outbound.toSorted((a, b) => Number(a.external) - Number(b.external));
  return [
    ...section("Broken", broken.map(brokenItem)),
    ...section("Backlinks", backlinks.map(sourceItem), inbound),
    ...section(
      "Outbound",
      internalFirst.map((link) => outboundItem(link, file)),
    ),
  ];
}
