"""Handlers that read: definition, references, links, symbols, hover, lenses, folding and the link tree."""

from __future__ import annotations

import re
from typing import Any

from lsprotocol import types

from md_graph.ide import definition, hover, references, symbols
from md_graph.lsp.context import Context
from md_graph.lsp.session import Session
from md_graph.model import Span
from md_graph.query.arguments import MAX_ARGUMENT_LENGTH, Place
from md_graph.text import well_formed

_TOP = types.Range(types.Position(0, 0), types.Position(0, 0))


def go_to_definition(context: Context, params: types.DefinitionParams) -> list[types.Location] | None:
    found = definition.definition(
        context.view, context.path, context.document, *context.cursor(params.position)
    )
    return found and [context.location(found)]


def find_references(context: Context, params: types.ReferenceParams) -> list[types.Location]:
    context.require_whole_graph()
    line, column = context.cursor(params.position)
    found = references.references(
        context.view,
        context.path,
        context.document,
        line,
        column,
        with_declaration=params.context.include_declaration,
    )
    return [context.location(location) for location in found]


def document_links(context: Context, params: types.DocumentLinkParams) -> list[types.DocumentLink]:
    links = []
    for span, link, target in definition.document_links(context.view, context.path, context.document):
        if target.status != "external":
            uri = context.project.uri(target.path) + ("" if target.line is None else f"#L{target.line + 1}")
        else:
            uri = "https:" * link.destination.startswith("//") + link.destination
        links.append(types.DocumentLink(context.range(span), uri))
    return links


def document_symbols(context: Context, params: types.DocumentSymbolParams) -> list[types.DocumentSymbol]:
    def convert(item: symbols.OutlineItem) -> types.DocumentSymbol:
        whole, heading = context.range(item.span), context.range(item.heading_span)
        children = [convert(child) for child in item.children]
        return types.DocumentSymbol(item.name, types.SymbolKind.String, whole, heading, children=children)

    return [convert(item) for item in symbols.outline(context.document)]


async def workspace_symbols(session: Session, params: types.WorkspaceSymbolParams) -> list[dict[str, Any]]:
    query = well_formed(params.query[:MAX_ARGUMENT_LENGTH])

    def find(context: Context) -> list[symbols.Symbol]:
        context.require_whole_graph()
        found = symbols.workspace_symbols(context.view, query)
        return [symbol._replace(uri=context.project.uri(symbol.path)) for symbol in found]

    found = [symbol for each in await session.run_everywhere(find) for symbol in each]
    # Plain data, because typed results take longer to encode than the search takes.
    return [
        {
            "name": symbol.name,
            "kind": types.SymbolKind.String if symbol.level else types.SymbolKind.File,
            "containerName": symbol.path,
            "location": {
                "uri": symbol.uri,
                "range": {end: {"line": symbol.line, "character": 0} for end in ("start", "end")},
            },
        }
        for symbol in symbols.best_symbols(found, query)
    ]


def show_hover(context: Context, params: types.HoverParams) -> types.Hover | None:
    preview = hover.hover(context.view, context.path, context.document, *context.cursor(params.position))
    if preview is None:
        return None
    heading = f"**{_as_text(preview.title)}**" + (f" · {_as_text(preview.place)}" if preview.place else "")
    value = "\n\n".join([heading, *map(_as_text, preview.paragraphs)])
    return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, value), context.range(preview.span))


def _as_text(text: str) -> str:
    """Code spans stay. Nothing else may become markup, least of all an image or a link."""
    return re.sub(
        r"(?<!`)`[^`]+`(?!`)|([\\`*<\[\]&~]|^[#>]|\b_|_\b)",
        lambda found: "\\" * bool(found[1]) + found[0],
        text,
    )


def code_lenses(context: Context, params: types.CodeLensParams) -> list[types.CodeLens]:
    lenses = []
    for line, count in references.backlink_counts(context.view, context.path, context.document):
        place = types.Position(line, 0)
        title = f"{count} backlink{'s' * (count != 1)}"
        command = types.Command(title, "mdGraph.showBacklinks", arguments=[params.text_document.uri, place])
        lenses.append(types.CodeLens(types.Range(place, place), command))
    return lenses


def folding_ranges(context: Context, params: types.FoldingRangeParams) -> list[types.FoldingRange]:
    return [
        types.FoldingRange(first, last)
        for first, last in sorted(set(symbols.folding_ranges(context.document)))
    ]


def _tree_item(context: Context, place: Place) -> types.CallHierarchyItem:
    span = context.range(Span(place.lines[1], 0, place.lines[1], 0), place.path) if place.lines else _TOP
    return types.CallHierarchyItem(
        name=place.name or context.view.documents.title(place.path),
        kind=types.SymbolKind.String if place.lines else types.SymbolKind.File,
        uri=context.project.uri(place.path),
        range=span,
        selection_range=span,
        detail=place.path,
        data=place.lines and list(place.lines),
    )


def _tree_place(context: Context, item: types.CallHierarchyItem) -> Place:
    return Place(context.path, (item.data[0], item.data[1]), item.name) if item.data else Place(context.path)


def prepare_link_tree(
    context: Context, params: types.CallHierarchyPrepareParams
) -> list[types.CallHierarchyItem]:
    place = references.place_at(
        context.view, context.path, context.document, *context.cursor(params.position)
    )
    return [_tree_item(context, place)]


def inbound_tree(
    context: Context, params: types.CallHierarchyIncomingCallsParams
) -> list[types.CallHierarchyIncomingCall]:
    context.require_whole_graph()
    return [
        types.CallHierarchyIncomingCall(
            _tree_item(context, Place(path)), [context.range(span, path) for span in spans]
        )
        for path, spans in references.callers(context.view, _tree_place(context, params.item)).items()
    ]


def outbound_tree(
    context: Context, params: types.CallHierarchyOutgoingCallsParams
) -> list[types.CallHierarchyOutgoingCall]:
    return [
        types.CallHierarchyOutgoingCall(
            _tree_item(context, Place(path)), [context.range(span) for span in spans]
        )
        for path, spans in references.callees(context.view, _tree_place(context, params.item)).items()
    ]
