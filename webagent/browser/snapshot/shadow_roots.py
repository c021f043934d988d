"""Closed shadow roots. No script can reach them, but a person sees them, and DevTools does too."""

from playwright.async_api import CDPSession

_HOSTS = "function () { return this.takePossibleHosts() }"
_ADOPT = "function (...roots) { this.adoptClosedRoots(roots) }"
_WITH_ROOTS = {
    "serialization": "deep",
    "maxDepth": 2,
    "additionalParameters": {"maxNodeDepth": 0, "includeShadowTree": "all"},
}


async def open_closed_roots(devtools: CDPSession, script: str, world: int) -> bool:
    """Hand our script the closed roots of the elements that it suspects. False if there are none."""
    call = {"objectId": script, "functionDeclaration": _HOSTS, "serializationOptions": _WITH_ROOTS}
    hosts = (await devtools.send("Runtime.callFunctionOn", call))["result"]["deepSerializedValue"]["value"]
    found = []
    for host in hosts:
        root = (host.get("value", {}).get("shadowRoot") or {}).get("value", {})
        if root.get("mode") == "closed":
            wanted = {"backendNodeId": root["backendNodeId"], "executionContextId": world}
            found.append({"objectId": (await devtools.send("DOM.resolveNode", wanted))["object"]["objectId"]})
    if found:
        adopting = {"objectId": script, "functionDeclaration": _ADOPT, "arguments": found}
        await devtools.send("Runtime.callFunctionOn", adopting)
    return bool(found)
