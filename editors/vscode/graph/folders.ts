import type { FileNode } from "./graph";

/** As many as style.css has `.colour-N` rules. */
const COLOURS = 6;

/** Gives the largest folders a colour each, at the level that best tells the files apart. */
export class FolderColours {
  readonly folders: string[];
  private readonly level: number;

  constructor(nodes: FileNode[]) {
    let level = 1;
    let sizes = folderSizes(nodes, level);
    // A project with nearly everything in docs/ is better told apart by the folders inside it.
    while (level < 4 && (sizes[0]?.[1] ?? 0) > nodes.length * 0.7) sizes = folderSizes(nodes, ++level);
    this.level = level;
    this.folders = sizes.slice(0, COLOURS).map(([folder]) => folder);
  }

  className(id: string): string {
    const index = this.folders.indexOf(folderOf(id, this.level));
    return index < 0 ? "colour-other" : `colour-${index}`;
  }
}

function folderOf(path: string, level: number): string {
  return `${path.split("/").slice(0, -1).slice(0, level).join("/") || "."}/`;
}

function folderSizes(nodes: FileNode[], level: number): [string, number][] {
  const sizes = new Map<string, number>();
  for (const node of nodes) {
    const folder = folderOf(node.id, level);
    sizes.set(folder, (sizes.get(folder) ?? 0) + 1);
  }
  return [...sizes].sort((a, b) => b[1] - a[1]);
}
