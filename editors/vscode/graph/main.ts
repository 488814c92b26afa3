/** Starts the view: fed by the extension in a webview, or by the data in the offline page. */
import { around, type FromWebview, type Graph, type ToWebview } from "./graph";
import { GraphView } from "./view";

declare const acquireVsCodeApi: (() => { postMessage(message: FromWebview): void }) | undefined;

const MAX_DEPTH = 5;

function startWebview(send: (message: FromWebview) => void): void {
  const view = new GraphView((id) => send({ kind: "open", id }));
  const label = view.controls.append("label").text("Depth");
  const slider = label.append("input").attr("type", "range").attr("min", 1).attr("max", MAX_DEPTH);
  const value = view.controls.append("span");
  slider
    .property("value", 1)
    .on("input", () => send({ kind: "depth", depth: Number(slider.property("value")) }));
  window.addEventListener("message", ({ data }: MessageEvent<ToWebview>) => {
    if (data.kind === "notice") {
      view.showNotice(data.text);
    } else if (data.kind === "graph") {
      slider.property("value", data.depth);
      value.text(data.depth);
      view.show(data.graph, data.truncated ? "the nearest only" : "");
    }
  });
  send({ kind: "ready" });
}

function startPage(graph: Graph): void {
  const view = new GraphView((id) => {
    view.clearFilter();
    back.attr("hidden", null);
    view.show(around(graph, id), `around ${id}`);
  });
  view.controls.append("h1").text(document.title);
  const back = view.controls.append("button").text("All files").on("click", showAll);
  showAll();

  function showAll(): void {
    back.attr("hidden", "");
    view.show(graph, graph.nodes.length ? "" : "No Markdown files");
  }
}

if (typeof acquireVsCodeApi === "function") {
  const vscode = acquireVsCodeApi();
  startWebview((message) => vscode.postMessage(message));
} else {
  startPage(JSON.parse(document.getElementById("graph")?.textContent ?? ""));
}
