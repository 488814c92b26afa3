/** The rows of the Links view. */
import * as vscode from "vscode";
import type { Range } from "vscode-languageclient/node";
import { toRange } from "./display";
import type { Links, Occurrence, Outbound, Problem, Source } from "./protocol";

export interface LinkItem extends vscode.TreeItem {
  children?: LinkItem[];
  /** Where an unlinked mention stands, and the file that it names. */
  mention?: { uri: string; range: Range; target: string };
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

function contextLabel({ context, contextParts }: Occurrence): vscode.TreeItemLabel {
  if (!contextParts) return { label: context };
  const [before, text, after] = contextParts;
  const lead = shortLead(before);
  return { label: lead + text + after, highlights: [[lead.length, lead.length + text.length]] };
}

function occurrenceItem(source: Source, occurrence: Occurrence): LinkItem {
  return {
    label: contextLabel(occurrence),
    tooltip: `${source.path}:${occurrence.range.start.line + 1}\n${occurrence.context}`,
    command: open(vscode.Uri.parse(source.uri), toRange(occurrence.range)),
  };
}

function sourceItem(id: string, source: Source, children: LinkItem[]): LinkItem {
  return {
    id,
    label: source.title,
    description: source.path,
    tooltip: `${source.title}\n${source.path}`,
    iconPath: new vscode.ThemeIcon("markdown"),
    collapsibleState: vscode.TreeItemCollapsibleState.Expanded,
    children,
  };
}

function backlinkItem(source: Source): LinkItem {
  const children = source.links.map((link) => occurrenceItem(source, link));
  return sourceItem(`backlinks ${source.uri}`, source, children);
}

function mentionItem(source: Source, file: vscode.Uri): LinkItem {
  const children = source.links.map((mention) => ({
    ...occurrenceItem(source, mention),
    contextValue: "mention",
    mention: { uri: source.uri, range: mention.range, target: file.toString() },
  }));
  return sourceItem(`mentions ${source.uri}`, source, children);
}

function outboundItem(link: Outbound, from: vscode.Uri): LinkItem {
  const line = link.line ?? 0;
  const place = link.path ? `${link.title ?? ""}\n${link.path}:${line + 1}`.trim() : link.target;
  const icon = link.external ? "globe" : "arrow-right";
  return {
    label: link.text || link.title || link.target,
    description: link.target,
    tooltip: link.undecided ? `${place}\nNot checked: ${link.undecided}` : place,
    iconPath: new vscode.ThemeIcon(link.undecided ? "question" : icon),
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

function section(label: string, children: LinkItem[], total = String(children.length)): LinkItem[] {
  if (children.length === 0) return [];
  const collapsibleState = vscode.TreeItemCollapsibleState.Expanded;
  return [{ id: label, label, description: total, collapsibleState, children }];
}

function occurrencesIn(sources: Source[]): number {
  return sources.reduce((sum, source) => sum + source.links.length, 0);
}

export function linkItems({ backlinks, outbound, broken }: Links, file: vscode.Uri): LinkItem[] {
  const internalFirst = outbound.toSorted((a, b) => Number(a.external) - Number(b.external));
  return [
    ...section("Broken", broken.map(brokenItem)),
    ...section("Backlinks", backlinks.map(backlinkItem), String(occurrencesIn(backlinks))),
    ...section(
      "Outbound",
      internalFirst.map((link) => outboundItem(link, file)),
    ),
  ];
}

export function mentionItems(sources: Source[], isTruncated: boolean, file: vscode.Uri): LinkItem[] {
  const total = `${isTruncated ? "the first " : ""}${occurrencesIn(sources)}`;
  const rows = sources.map((source) => mentionItem(source, file));
  return section("Unlinked mentions", rows, total);
}
