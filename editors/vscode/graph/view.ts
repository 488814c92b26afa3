import { select } from "d3-selection";
import { Drawing } from "./drawing";
import { FolderColours } from "./folders";
import { type Graph, matching, mostLinked } from "./graph";
import style from "./style.css";

/** More than this is slow to lay out and too crowded to read. */
const MAX_NODES = 2000;
const FILTER_DELAY_MS = 200;

function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
}

/** The toolbar, the picture and the legend: all that the webview and the offline page share. */
export class GraphView {
  private readonly toolbar = select(document.body).append("header");
  /** Where the webview and the page put their own controls. */
  readonly controls = this.toolbar.append("span").attr("class", "controls");
  private readonly filter = this.toolbar
    .append("input")
    .attr("type", "search")
    .attr("placeholder", "Filter files")
    .attr("aria-label", "Filter by title or path");
  private readonly summary = this.toolbar.append("span").attr("role", "status");
  private readonly drawing: Drawing;
  private readonly legend;
  private graph: Graph = { nodes: [], edges: [] };
  private note = "";
  private filterTimer: number | undefined;

  constructor(onPick: (id: string) => void, onFilter: (filter: string) => void = () => {}) {
    // A constructed sheet needs no exception in the content security policy.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(style);
    document.adoptedStyleSheets = [sheet];

    this.drawing = new Drawing(document.body.appendChild(document.createElement("main")), onPick);
    this.legend = select(document.body).append("footer");
    this.toolbar
      .append("button")
      .text("Fit")
      .on("click", () => this.drawing.fit());
    this.filter.on("input", () => {
      onFilter(this.filter.property("value"));
      clearTimeout(this.filterTimer);
      this.filterTimer = setTimeout(() => this.draw(), FILTER_DELAY_MS);
    });
  }

  show(graph: Graph, note = ""): void {
    this.graph = graph;
    this.note = note;
    this.draw();
  }

  showNotice(text: string): void {
    this.show({ nodes: [], edges: [] }, text);
  }

  /** Takes effect at the next `show`. */
  setFilter(filter: string): void {
    clearTimeout(this.filterTimer);
    this.filter.property("value", filter);
  }

  private draw(): void {
    const matches = matching(this.graph, this.filter.property("value"));
    const drawn = mostLinked(matches, MAX_NODES);
    const total = this.graph.nodes.length;
    const share = drawn.nodes.length < total ? `${drawn.nodes.length.toLocaleString("en")} of ` : "";
    const links = drawn.edges.reduce((sum, edge) => sum + edge.count, 0);
    const parts = [
      total ? `${share}${count(total, "file")}, ${count(links, "link")}` : "",
      drawn === matches ? "" : "the most linked; filter to see others",
      this.note,
    ];
    this.summary.text(parts.filter(Boolean).join(" · "));

    const colours = new FolderColours(drawn.nodes);
    this.legend
      .selectAll("span")
      .data(colours.folders.length > 1 ? colours.folders : [])
      .join("span")
      .attr("class", (_, index) => `colour-${index}`)
      .text((folder) => folder);
    this.drawing.show(drawn, colours);
  }
}
