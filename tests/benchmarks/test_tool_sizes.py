"""How much of a model's context the tools take."""

import json
import subprocess

from assistant.mcp_client import pool
from assistant.turns import event_loop
from mcp_endpoint.registry import all_tools
from mcp_endpoint.server import INSTRUCTIONS
from officeportal.core.text import compact_json
from tests.interop.clients import installed
from tests.support.clients.chatting import Chat
from tests.support.stand_ins.model_server import ModelServer, says

TOKENIZER = "HuggingFaceTB/SmolLM2-135M-Instruct"
COUNT = f"""
import json, sys, tokenizers
tokenizer = tokenizers.Tokenizer.from_pretrained("{TOKENIZER}").compile()
print(*(len(tokenizer.encode(text)) for text in json.load(sys.stdin)))
"""


def tokens(*values):
    texts = json.dumps([each if isinstance(each, str) else compact_json(each) for each in values])
    counted = subprocess.check_output([installed("tokenizers/bin/python"), "-c", COUNT], input=texts, text=True)
    return list(map(int, counted.split()))


def test_it_offers_a_model_few_tokens_of_tools(transactional_db, people, settings, figure):
    """Counted in the request that the model gets. Unlike a time, this is the same on any machine."""
    roles = {"an employee": (people.zhang, 4500), "a manager": (people.manager, 6000), "HR": (people.hr, 6000)}
    with ModelServer(otherwise=says("Hello.")) as model:
        for name, value in model.settings.items():
            setattr(settings, name, value)
        for user, _limit in roles.values():
            Chat(user).say("Hello")
    event_loop.submit(pool.close_all()).result()
    offered = [request["tools"] for request in model.requests]
    over = []
    for (role, (_user, limit)), tools, count in zip(roles.items(), offered, tokens(*offered), strict=True):
        work = f"Tokens in the {len(tools)} tools offered to the model of {role}, by the tokenizer of {TOKENIZER}"
        figure(work, f"{count:,}", f"Under {limit:,}", count < limit)
        over += [role] * (count >= limit)
    assert over == []


def test_it_counts_the_tokens_that_another_client_gets(figure):
    tools = all_tools().values()
    listed = [{"name": each.name, "description": each.description, "parameters": each.input_schema} for each in tools]
    inputs, instructions, outputs = tokens(listed, INSTRUCTIONS, [tool.output_schema for tool in tools])
    figure(
        f"Tokens in the names, descriptions and input schemas of all {len(tools)} tools, as /mcp lists them",
        f"{inputs:,}. The instructions add {instructions:,}, and output schemas {outputs:,} where a client shows them",
    )
    assert 0 < instructions < inputs
