import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";
import { type FileNode, type Graph, neighbours } from "./graph";

export interface Point {
  x: number;
  y: number;
}

export interface PlacedNode extends FileNode, Point {
  neighbours: Set<string>;
}

export interface PlacedEdge {
  source: PlacedNode;
  target: PlacedNode;
}

export interface Layout {
  /** The centre first, then the most linked: the order in which they earn a label. */
  nodes: PlacedNode[];
  edges: PlacedEdge[];
}

const MAX_STRETCH = 1.6;
const TICKS = 120;
const FINAL_ALPHA = 0.005;

/** Runs the simulation to its end at once: a still picture is easier to read and to click. */
export function layOut(graph: Graph, aspectRatio: number): Layout {
  const near = neighbours(graph);
  const byId = new Map<string, PlacedNode>();
  for (const node of graph.nodes) {
    // d3 gives nodes at NaN their starting places.
    byId.set(node.id, { ...node, x: Number.NaN, y: Number.NaN, neighbours: near.get(node.id) ?? new Set() });
  }
  const rank = (node: PlacedNode) => (node.depth === 0 ? graph.nodes.length : node.neighbours.size);
  const nodes = [...byId.values()].sort((a, b) => rank(b) - rank(a));
  const edges = graph.edges.flatMap((edge) => {
    const source = byId.get(edge.source);
    const target = byId.get(edge.target);
    return source && target ? [{ source, target }] : [];
  });

  // Unlinked files feel only repulsion, and would otherwise drift off and shrink the picture.
  const gravity = (node: PlacedNode) => (node.depth === 0 ? 0.6 : node.neighbours.size ? 0.08 : 0.14);
  const stretch = Math.sqrt(aspectRatio);
  forceSimulation(nodes)
    .force("link", forceLink(edges).distance(70))
    .force("charge", forceManyBody().strength(-320).theta(1.1).distanceMax(900))
    .force("collide", forceCollide(22))
    .force(
      "x",
      forceX<PlacedNode>().strength((node) => gravity(node) / stretch),
    )
    .force(
      "y",
      forceY<PlacedNode>().strength((node) => gravity(node) * stretch),
    )
    .alphaDecay(1 - FINAL_ALPHA ** (1 / TICKS))
    .stop()
    .tick(TICKS);
  stretchTo(aspectRatio, nodes);
  return { nodes, edges };
}

/** Links pull a graph into a ball. Drawing it out to the view's shape makes room for more labels. */
function stretchTo(aspectRatio: number, points: Point[]): void {
  const span = (values: number[]) => Math.max(...values, 1) - Math.min(...values, -1);
  const shape = span(points.map(({ x }) => x)) / span(points.map(({ y }) => y));
  const factor = Math.min(MAX_STRETCH, Math.max(1 / MAX_STRETCH, aspectRatio / shape));
  for (const point of points) point.x *= factor;
}
