"""An order in JSON, which must parse and have its keys before anything reads it."""

import json
import math

from argvfuzz import Plan
from bench.plans_consumers.frames import Fault

SAMPLE = json.dumps(
    {
        "id": 1041,
        "customer": {"name": "Ada", "email": "ada@example.com"},
        "items": [{"sku": "A-1", "quantity": 2}, {"sku": "B-7", "quantity": 1}],
        "discount": 0.25,
        "notes": ["gift"],
    }
).encode()
FAULTS = 8


def plan(seed: int) -> Plan:
    return Plan(seed, preserve="json")


def consume(data: bytes) -> None:
    order = json.loads(data)
    if not isinstance(order, dict) or order.keys() != json.loads(SAMPLE).keys():
        raise ValueError("keys")
    if order["id"] == 2**63:
        raise Fault("an id wraps around")
    if isinstance(order["discount"], float) and math.isinf(order["discount"]):
        raise Fault("a discount is infinite")
    if order["customer"] is None:
        raise Fault("a customer is null")
    if isinstance(order["customer"], dict):
        name = order["customer"].get("name")
        if isinstance(name, str) and len(name.lower()) != len(name):
            raise Fault("a name grows in lower case")
    if json.dumps(order["notes"]).startswith("[" * 16):
        raise Fault("notes overflow the stack")
    if isinstance(order["items"], list):
        _items(order["items"])


def _items(items: list[object]) -> None:
    if not items:
        raise Fault("the mean of no items")
    if len(items) > 10:
        raise Fault("the table of items overflows")
    if any(isinstance(item, dict) and item.get("quantity") == 0 for item in items):
        raise Fault("a price is divided by a quantity of 0")
