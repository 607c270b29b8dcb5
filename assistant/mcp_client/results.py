"""What a server sends, as text and data for a model and a person."""

from typing import Any

from mcp import types

from officeportal.core.text import compact_json, storable, storable_json

STORED_CHARACTERS = 1_000_000


def block_text(block: object) -> str:
    match block:
        case types.TextContent(text=text) | types.EmbeddedResource(resource=types.TextResourceContents(text=text)):
            return text
        case types.ResourceLink():
            return f"[Link: {block.title or block.name} {block.uri}] {block.description or ''}".strip()
        case types.EmbeddedResource(resource=resource):
            return f"[A file that cannot be shown here: {resource.uri}, {resource.mime_type or 'of unknown type'}]"
        case types.ImageContent() | types.AudioContent():
            return f"[Content that cannot be shown here: {block.type}, {block.mime_type}]"
    return ""


def text_and_data(result: types.CallToolResult) -> tuple[str, Any]:
    """The data of one of the portal's refusals is its details, such as the candidates for a name."""
    data = result.structured_content
    if result.is_error and data is None:
        data = (result.meta or {}).get("officeportal/refusal")
    data = storable_json(data)
    data_text = "" if data is None else compact_json(data)
    texts = [text for block in result.content if (text := block_text(block))]
    if data_text and not any(isinstance(block, types.TextContent) for block in result.content):
        texts.insert(0, data_text)
    text = "\n".join(texts) or "[The tool sent no content.]"
    if len(text) > STORED_CHARACTERS:
        text = f"{text[:STORED_CHARACTERS]}…"
    return storable(text), data if len(data_text) <= STORED_CHARACTERS else None
