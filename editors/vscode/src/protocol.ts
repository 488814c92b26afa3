/** The custom messages of docs/protocol.md. */
import { NotificationType, type Range, RequestType, RequestType0 } from "vscode-languageclient/node";
import type { Edge, FileNode } from "../graph/graph";

export interface Hit {
  uri: string;
  path: string;
  range: Range;
  title: string;
  trail: string[];
  snippet: string;
  unsaved: boolean;
}

export interface Source {
  uri: string;
  path: string;
  title: string;
  links: { range: Range; text: string; context: string }[];
}

export interface Outbound {
  range: Range;
  text: string;
  target: string;
  external: boolean;
  uri?: string;
  path?: string;
  title?: string;
  line?: number;
}

export interface Problem {
  uri: string;
  path: string;
  range: Range;
  code: string;
  severity: 1 | 2 | 3 | 4;
  target: string;
  message: string;
}

export interface Links {
  backlinks: Source[];
  outbound: Outbound[];
  broken: Problem[];
}

export interface Neighbourhood {
  nodes: (FileNode & { uri: string })[];
  edges: Edge[];
  truncated: boolean;
}

export interface IndexStatus {
  state: "indexing" | "fresh" | "stale";
  done?: number;
  total?: number;
  message?: string;
}

export const searchRequest = new RequestType<
  { query: string; maxResults: number },
  { total: number; hits: Hit[] },
  void
>("mdGraph/search");
export const linksRequest = new RequestType<{ uri: string }, Links, void>("mdGraph/links");
export const graphRequest = new RequestType<{ uri: string; depth: number }, Neighbourhood, void>(
  "mdGraph/graph",
);
export const checkRequest = new RequestType0<{ problems: Problem[] }, void>("mdGraph/check");
export const rebuildRequest = new RequestType0<null, void>("mdGraph/rebuild");
export const statusNotification = new NotificationType<IndexStatus>("mdGraph/status");
