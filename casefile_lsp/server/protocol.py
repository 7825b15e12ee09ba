"""Where pygls's defaults do not fit."""

from typing import Any

from cattrs import Converter
from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams, JsonRpcInvalidRequest
from pygls.protocol import (
    JsonRPCNotification,
    JsonRPCResponseMessage,
    LanguageServerProtocol,
    default_converter,
    lsp_method,
)

# Sent as plain dictionaries, so that nothing is built only to be taken apart again.
_UNTYPED = (types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, types.WORKSPACE_APPLY_EDIT)


def converter() -> Converter:
    made: Converter = default_converter()  # type: ignore[no-untyped-call]
    # `json.dumps` walks plain values far faster, and hands back any typed ones within them.
    made.register_unstructure_hook(
        JsonRPCResponseMessage, lambda m: {"jsonrpc": m.jsonrpc, "id": m.id, "result": m.result}
    )
    made.register_unstructure_hook(
        JsonRPCNotification,
        lambda m: {"jsonrpc": m.jsonrpc, "method": m.method, "params": m.params},
    )
    return made


class Protocol(LanguageServerProtocol):
    """Keeps no copy of documents: pygls's splits lines at form feeds, and so corrupts them."""

    def get_message_type(self, method: str) -> type[Any] | None:
        return None if method in _UNTYPED else super().get_message_type(method)

    def structure_message(self, data: dict[str, Any]) -> Any:
        """pygls would leave these requests without any answer."""
        if not ("jsonrpc" in data and "id" in data and "method" in data):
            return super().structure_message(data)
        try:
            if self._shutdown:
                raise JsonRpcInvalidRequest("The server has been shut down.")
            return super().structure_message({"params": None} | data)
        except JsonRpcException as error:
            self._send_response(data["id"], error=error.to_response_error())
            return JsonRPCNotification("$/answered", self.VERSION, None)

    @lsp_method(types.TEXT_DOCUMENT_DID_OPEN)
    def lsp_text_document__did_open(self, params: Any) -> Any:
        self.fm.features[types.TEXT_DOCUMENT_DID_OPEN](params)

    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: Any) -> Any:
        self.fm.features[types.TEXT_DOCUMENT_DID_CHANGE](params)

    @lsp_method(types.TEXT_DOCUMENT_DID_CLOSE)
    def lsp_text_document__did_close(self, params: Any) -> Any:
        self.fm.features[types.TEXT_DOCUMENT_DID_CLOSE](params)

    @lsp_method(types.WORKSPACE_EXECUTE_COMMAND)
    async def lsp_workspace__execute_command(self, params: types.ExecuteCommandParams) -> Any:  # type: ignore[override]
        """Awaits the command itself, so that cancelling the request reaches it."""
        if params.command not in self.fm.commands:
            raise JsonRpcInvalidParams(f"There is no command {params.command}.")
        return await self.fm.commands[params.command](*params.arguments or ())
