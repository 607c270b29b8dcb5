"""How much of a model's context the tools take."""

import json
import subprocess

from mcp_endpoint.registry import all_tools
from mcp_endpoint.server import INSTRUCTIONS
from tests.interop.clients import installed

TOKENIZER = "HuggingFaceTB/SmolLM2-135M-Instruct"
COUNT = f"""
import json, sys, tokenizers
tokenizer = tokenizers.Tokenizer.from_pretrained("{TOKENIZER}").compile()
print(*(len(tokenizer.encode(text)) for text in json.load(sys.stdin)))
"""


def compact(value):
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def offered(tools):
    return compact(
        [{"name": each.name, "description": each.description, "parameters": each.input_schema} for each in tools]
    )


def test_it_counts_the_tokens_that_a_model_is_offered(figure):
    tools = all_tools().values()
    readers = [tool for tool in tools if not tool.writes]
    texts = [offered(tools), offered(readers), INSTRUCTIONS, compact([tool.output_schema for tool in tools])]
    counted = subprocess.check_output(
        [installed("tokenizers/bin/python"), "-c", COUNT], input=json.dumps(texts), text=True
    )
    every, reading, instructions, outputs = map(int, counted.split())
    figure(
        f"Tokens in the names, descriptions and input schemas of {len(tools)} tools, by the tokenizer of {TOKENIZER}",
        f"{every:,}; {reading:,} for the {len(readers)} that only read. The instructions add {instructions:,}, and "
        f"output schemas {outputs:,} where a client shows them",
    )
    assert 0 < reading < every
