import { type Selection, select } from "d3-selection";
import { type D3ZoomEvent, type ZoomTransform, zoom, zoomIdentity } from "d3-zoom";
import type { FolderColours } from "./folders";
import type { Graph } from "./graph";
import { type Dot, LabelSpace, shorten } from "./labels";
import { type Layout, layOut, type PlacedEdge, type PlacedNode } from "./layout";

/** Past these, arrowheads and labels that dodge every dot only add clutter. */
const FEW_EDGES = 150;
const FEW_NODES = 120;
const MAX_LABELS = 150;

type Part<E extends Element, D = unknown> = Selection<E, D, SVGGElement | null, unknown>;

interface Mark {
  node: PlacedNode;
  label: string;
  labelWidth: number;
}

/** The picture. Zooming spreads the dots out, and leaves dots and text at a readable size. */
export class Drawing {
  private readonly svg: Selection<SVGSVGElement, unknown, null, undefined>;
  private readonly zoom = zoom<SVGSVGElement, unknown>().clickDistance(4);
  private layout: Layout = { nodes: [], edges: [] };
  private marks: Mark[] = [];
  private transform: ZoomTransform = zoomIdentity;
  private pointedAt: PlacedNode | undefined;
  private movedByUser = false;

  constructor(
    private readonly container: HTMLElement,
    private readonly onPick: (id: string) => void,
  ) {
    this.svg = select(container).append("svg");
    for (const name of ["lines", "arrows", "lines lit", "arrows lit"])
      this.svg.append("path").attr("class", name);
    for (const name of ["dots", "labels"]) this.svg.append("g").attr("class", name);
    this.zoom.on("zoom", (event: D3ZoomEvent<SVGSVGElement, unknown>) => {
      this.transform = event.transform;
      this.movedByUser = Boolean(event.sourceEvent);
      this.paint();
    });
    this.svg.call(this.zoom);
    new ResizeObserver(() => (this.movedByUser ? this.paint() : this.fit())).observe(container);
  }

  show(graph: Graph, colours: FolderColours): void {
    const { clientWidth, clientHeight } = this.container;
    this.layout = layOut(graph, (clientWidth || 1) / (clientHeight || 1));
    this.pointedAt = undefined;
    const measure = textMeasure(this.container);
    this.marks = this.layout.nodes.map((node) => {
      const label = shorten(node.title, measure);
      return { node, label, labelWidth: measure(label) * (node.depth === 0 ? 1.15 : 1) };
    });
    this.svg.selectAll("g > *").remove();
    this.dots()
      .data(this.marks)
      .join("circle")
      .attr("class", ({ node }) => colours.className(node.id))
      .attr("role", "button")
      .attr("tabindex", 0)
      .attr("aria-label", ({ node }) => node.title)
      .call((dots) => this.listen(dots))
      .append("title")
      .text(({ node }) => `${node.title}\n${node.id}`);
    this.fit();
  }

  fit(): void {
    const { clientWidth: width, clientHeight: height } = this.container;
    const xs = this.layout.nodes.map((node) => node.x);
    const ys = this.layout.nodes.map((node) => node.y);
    const [left, right] = [Math.min(0, ...xs), Math.max(0, ...xs)];
    const [top, bottom] = [Math.min(0, ...ys), Math.max(0, ...ys)];
    const scale = Math.min(
      2,
      Math.max(width - 120, 1) / (right - left),
      Math.max(height - 70, 1) / (bottom - top),
    );
    this.zoom.scaleExtent([scale / 2, 8]);
    const centred = zoomIdentity
      .translate(width / 2, height / 2)
      .scale(scale)
      .translate(-(left + right) / 2, -(top + bottom) / 2);
    this.svg.call(this.zoom.transform, centred);
  }

  private dots(): Part<SVGCircleElement, Mark> {
    return this.svg.select<SVGGElement>(".dots").selectAll<SVGCircleElement, Mark>("circle");
  }

  private listen<E extends SVGElement>(parts: Part<E, Mark>): void {
    parts
      .classed("centre", ({ node }) => node.depth === 0)
      .on("click", (_, { node }) => this.onPick(node.id))
      .on("keydown", (event, { node }) => {
        if (event instanceof KeyboardEvent && event.key === "Enter") this.onPick(node.id);
      })
      .on("pointerenter focus", (_, { node }) => this.pointAt(node))
      .on("pointerleave blur", () => this.pointAt(undefined));
  }

  private pointAt(node: PlacedNode | undefined): void {
    if (node === this.pointedAt) return;
    this.pointedAt = node;
    this.paint();
  }

  private dot({ node, labelWidth }: Mark): Dot {
    return { ...this.onScreen(node), labelWidth };
  }

  private onScreen(node: PlacedNode): { x: number; y: number; radius: number } {
    const [x, y] = this.transform.apply([node.x, node.y]);
    const size = Math.min(12, 4 + Math.sqrt(node.neighbours.size) * 0.8) + (node.depth === 0 ? 2 : 0);
    return { x, y, radius: size * Math.min(1, Math.max(0.45, Math.sqrt(this.transform.k))) };
  }

  private isLit(node: PlacedNode): boolean {
    return !this.pointedAt || node === this.pointedAt || this.pointedAt.neighbours.has(node.id);
  }

  private paint(): void {
    const { edges } = this.layout;
    const focus = this.pointedAt ?? this.layout.nodes.find((node) => node.depth === 0);
    const lit = edges.filter(({ source, target }) => source === focus || target === focus);
    this.svg.classed("pointing", Boolean(this.pointedAt));
    // Thousands of lines at full strength would merge into one grey blot.
    this.svg.style(
      "--line-strength",
      Math.min(1, Math.sqrt((3 * FEW_EDGES * this.transform.k) / edges.length)),
    );
    this.paintEdges(":not(.lit)", edges);
    this.paintEdges(".lit", lit);
    this.dots()
      .classed("dim", ({ node }) => !this.isLit(node))
      .each((mark, index, circles) => {
        const { x, y, radius } = this.dot(mark);
        select(circles[index] ?? null)
          .attr("cx", x)
          .attr("cy", y)
          .attr("r", radius);
      });
    this.paintLabels();
  }

  /** One path for all the edges: thousands of elements would make panning crawl. */
  private paintEdges(selector: string, edges: PlacedEdge[]): void {
    let lines = "";
    let arrows = "";
    for (const edge of edges) {
      const [from, to] = [this.onScreen(edge.source), this.onScreen(edge.target)];
      lines += `M${from.x},${from.y}L${to.x},${to.y}`;
      if (edges.length > FEW_EDGES) continue;
      const angle = Math.atan2(from.y - to.y, from.x - to.x);
      const [dx, dy] = [Math.cos(angle), Math.sin(angle)];
      const tip = `${to.x + dx * (to.radius + 1)},${to.y + dy * (to.radius + 1)}`;
      arrows += `M${tip}l${7 * dx - 2.5 * dy},${7 * dy + 2.5 * dx}l${5 * dy},${-5 * dx}z`;
    }
    this.svg.select(`.lines${selector}`).attr("d", lines);
    this.svg.select(`.arrows${selector}`).attr("d", arrows);
  }

  private paintLabels(): void {
    const { clientWidth: width, clientHeight: height } = this.container;
    const visible = this.marks.filter((mark) => {
      const { x, y } = this.dot(mark);
      return x >= 0 && y >= 0 && x <= width && y <= height;
    });
    const keepClear = visible.length <= FEW_NODES ? visible : visible.slice(0, 10);
    const space = new LabelSpace(
      width,
      height,
      keepClear.map((mark) => this.dot(mark)),
    );
    const places = new Map<Mark, { x: number; y: number }>();
    for (const mark of visible.slice(0, MAX_LABELS)) {
      const dot = this.dot(mark);
      const offset = space.claim(dot, mark.node.depth === 0);
      if (offset) places.set(mark, { x: dot.x + offset.x, y: dot.y + offset.y });
    }
    // Labels stay where they are under the pointer; only the file pointed at may gain one.
    const pointed = visible.find(({ node }) => node === this.pointedAt);
    if (pointed && !places.has(pointed)) {
      const dot = this.dot(pointed);
      places.set(pointed, { x: dot.x, y: dot.y + dot.radius + 9 });
    }
    this.svg
      .select<SVGGElement>(".labels")
      .selectAll<SVGTextElement, Mark>("text")
      .data([...places.keys()], ({ node }) => node.id)
      .join((enter) => enter.append("text").call((labels) => this.listen(labels)))
      .text(({ label }) => label)
      .classed("dim", ({ node }) => !this.isLit(node))
      .attr("x", (mark) => places.get(mark)?.x ?? 0)
      .attr("y", (mark) => places.get(mark)?.y ?? 0);
  }
}

function textMeasure(element: HTMLElement): (text: string) => number {
  const context = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
  const { fontSize, fontFamily } = getComputedStyle(element);
  context.font = `${fontSize} ${fontFamily}`;
  return (text) => context.measureText(text).width;
}
