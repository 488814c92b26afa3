/** Starts the view: fed by the extension in a webview, or by the data in the offline page. */
import { around, type FromWebview, type Graph, type ToWebview, type WebviewState } from "./graph";
import { GraphView } from "./view";

interface Host {
  postMessage(message: FromWebview): void;
  setState(state: WebviewState): void;
}

declare const acquireVsCodeApi: (() => Host) | undefined;

const MAX_DEPTH = 5;

function startWebview(host: Host): void {
  const view = new GraphView((id) => {
    view.setFilter("");
    // The clicked file may be the centre already, and then the extension has nothing new to send.
    host.postMessage({ kind: "ready" });
    host.postMessage({ kind: "open", id });
  });
  const label = view.controls.append("label").text("Depth");
  const slider = label.append("input").attr("type", "range").attr("min", 1).attr("max", MAX_DEPTH);
  const value = view.controls.append("span");
  slider
    .property("value", 1)
    .on("input", () => host.postMessage({ kind: "depth", depth: Number(slider.property("value")) }));
  window.addEventListener("message", ({ data }: MessageEvent<ToWebview>) => {
    if (data.kind === "notice") {
      view.showNotice(data.text);
    } else if (data.kind === "graph") {
      host.setState({ depth: data.depth });
      slider.property("value", data.depth);
      value.text(data.depth);
      view.show(data.graph, data.truncated ? "the nearest only" : "");
    }
  });
  host.postMessage({ kind: "ready" });
}

/** The address holds the view, as in `#file=guide.md&filter=http`, so Back, reload and bookmarks work. */
function startPage(graph: Graph): void {
  const view = new GraphView((file) => visit({ file }), noteFilter);
  view.controls.append("h1").text(document.title);
  const allFiles = view.controls
    .append("button")
    .text("All files")
    .on("click", () => visit({}));
  window.addEventListener("popstate", showAddress);
  showAddress();

  function visit(parts: Record<string, string>): void {
    history.pushState(null, "", `#${new URLSearchParams(parts)}`);
    showAddress();
  }

  function noteFilter(filter: string): void {
    const address = new URLSearchParams(location.hash.slice(1));
    if (filter) address.set("filter", filter);
    else address.delete("filter");
    history.replaceState(null, "", `#${address}`);
  }

  function showAddress(): void {
    const address = new URLSearchParams(location.hash.slice(1));
    const file = address.get("file");
    view.setFilter(address.get("filter") ?? "");
    allFiles.attr("hidden", file === null ? "" : null);
    if (file === null) view.show(graph, graph.nodes.length ? "" : "No Markdown files");
    else if (graph.nodes.some(({ id }) => id === file)) view.show(around(graph, file), `around ${file}`);
    else view.showNotice(`${file} is not in this graph`);
  }
}

if (typeof acquireVsCodeApi === "function") {
  startWebview(acquireVsCodeApi());
} else {
  startPage(JSON.parse(document.getElementById("graph")?.textContent ?? ""));
}
