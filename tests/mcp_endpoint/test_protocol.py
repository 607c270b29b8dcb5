import json

from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS, MODERN_PROTOCOL_VERSIONS

from tests.support.mcp import Caller

VERSIONS = [*HANDSHAKE_PROTOCOL_VERSIONS, *MODERN_PROTOCOL_VERSIONS]
ZHANG = {"items": [{"employeeId": "E10086", "name": "张三", "department": "研发部"}], "total": 1}


def test_it_serves_a_call_in_every_version_with_no_handshake(portal, people):
    assert (VERSIONS[0], VERSIONS[-1]) == ("2024-11-05", "2026-07-28")
    for version in VERSIONS:
        result = Caller(portal, people.li, version=version).call("findEmployees", query="张三")
        assert (json.loads(result["content"][0]["text"]), result["structuredContent"]) == (ZHANG, ZHANG)
