"""Checks what -O2 says of each instance against a run of the interpreter.

The JSON names an instance's call path but not its iteration. So the claim is that the accesses of a
run can be assigned to the instances of their call path, to none more than its executions, in
such a way that each gets an instruction which gives it all that the outputs need.
"""

import collections
import functools
import math
from typing import NamedTuple

from . import batch
from .interpreter import round_to_half

MOST_ACCESSES = 60  # Each may cost a run of its own.


class Fetch(NamedTuple):
    """What an instruction transfers."""
    mask: int
    d16: bool

    def apply(self, access, texel):
        """A component that is not read is garbage, and one that is not written is zero."""
        texel = map(round_to_half, texel) if self.d16 else texel
        return [value if self.mask >> i & 1 else 0.0 if access.texel else 0.37 - value
                for i, value in enumerate(texel)]


NOTHING = Fetch(0, False)


def fetch_of(instruction):
    return Fetch(0xf if "gather" in instruction["mnemonic"] else instruction["dmask"],
                 instruction["d16"])


def same(outputs, others):
    """NaN equals anything: -O2 may take NaN * 0 to be 0."""
    if outputs is None or others is None:
        return outputs is others
    return len(outputs) == len(others) and all(
        a == b or math.isnan(a) or math.isnan(b) for a, b in zip(outputs, others))


def room(instance):
    return math.inf if instance["executions"] is None else instance["executions"]


def can_assign(choices, capacity):
    """Whether each item can have one of its choices, within the capacity of each."""
    assigned = collections.defaultdict(list)

    def assign(item, tried):
        for choice in choices[item]:
            if choice not in tried:
                tried.add(choice)
                held = assigned[choice]
                if len(held) < capacity[choice]:
                    held.append(item)
                    return True
                for place, other in enumerate(held):
                    if assign(other, tried):
                        held[place] = item
                        return True
        return False
    return all(assign(item, set()) for item in range(len(choices)))


class Run:
    """One invocation of one program. Its accesses are known by their position in the run."""

    def __init__(self, shader, index, inputs):
        self.shader, self.trace = shader, functools.partial(shader.trace, index, inputs)
        self.outputs, self.accesses = self.trace()
        self.by_site = collections.defaultdict(list)
        self.earlier_equals = []    # for each read, those of the same texel since the last write
        reads = collections.defaultdict(dict)
        for position, access in enumerate(self.accesses):
            self.by_site[access.id, access.calls].append(position)
            if access.texel:
                reads[access.image].clear()
            equals = reads[access.image].setdefault(
                repr(([x + 0.0 for x in access.coordinate], access.lod and access.lod + 0.0,
                      access.variant)).replace("-0.0", "0.0"), [])
            self.earlier_equals.append(equals[:])
            equals += [position] * (not access.texel)

    def instances(self, access):
        return [instance for instance in self.shader.operations[access.id]["instances"]
                if tuple(call["line"] for call in instance["calls"]) == access.calls]

    def fetches(self, position, instance):
        """What the access may get, if it is this instance. Empty if it cannot be."""
        access = self.accesses[position]
        if batch.variable(access) not in [resource["name"] for resource in instance["resources"]]:
            return set()
        if instance["merged_into"] is None:
            (instruction,) = instance["instructions"]
            return {fetch_of(instruction)} if batch.address_fits(instruction, access) else set()
        worker = self.shader.module["operations"][instance["merged_into"]]["word"]
        return {fetch for earlier in self.earlier_equals[position]
                if self.accesses[earlier].id == worker
                for other in self.instances(self.accesses[earlier]) if other["merged_into"] is None
                for fetch in self.fetches(earlier, other)}

    def keeps_outputs(self, fetches):
        """Whether the outputs stay if the accesses at these positions get only so much."""
        seen = collections.Counter()

        def deliver(access, texel):
            site = access.id, access.calls
            positions, seen[site] = self.by_site.get(site, [])[seen[site]:], seen[site] + 1
            fetch = fetches.get(positions[0]) if positions else None
            return fetch.apply(access, texel) if fetch else texel
        return same(self.outputs, self.trace(deliver)[0])

    def site_is_served(self, positions, instances, fetches):
        """Tries each access alone with each instance. One that nothing needs can do without any."""
        suffices = functools.cache(lambda position, fetch: self.keeps_outputs({position: fetch}))
        return can_assign(
            [[number for number, options in enumerate(fetches[position])
              if any(suffices(position, fetch) for fetch in options)]
             for position in positions if not suffices(position, NOTHING)],
            list(map(room, instances)))

    def problems(self):
        yield from self.shader.broken_counts(self.accesses)
        most = {}
        for positions in self.by_site.values():
            first = self.accesses[positions[0]]
            instances = self.instances(first)
            fetches = {position: [self.fetches(position, instance) for instance in instances]
                       for position in positions}
            for position in positions:
                options = set().union(*fetches[position]) or {NOTHING}
                most[position] = Fetch(functools.reduce(int.__or__, [one.mask for one in options]),
                                       all(one.d16 for one in options))
            # With one instance that has room for all, the run with all accesses cut says as much.
            plain = len(instances) == 1 and room(instances[0]) >= len(positions)
            if instances and not plain and not self.site_is_served(positions, instances, fetches):
                yield self.describe(first, "has no instances that serve all its accesses")
        if not self.keeps_outputs(most):
            culprits = [self.describe(self.accesses[position], f"needs more than {fetch}")
                        for position, fetch in most.items()
                        if not self.keeps_outputs({position: fetch})]
            yield culprits[0] if culprits else "what the instances fetch changes the output"

    def describe(self, access, problem):
        operation = self.shader.operations[access.id]
        return f"{batch.place(operation)}, called from lines {access.calls}, {problem}"


def broken_claims(shader, index, runs):
    for _ in range(runs):
        inputs = batch.random_inputs(shader.programs[index].rng)
        run = Run(shader, index, inputs)
        for problem in run.problems() if len(run.accesses) <= MOST_ACCESSES else ():
            return [shader.blame(index, f"{problem} with {inputs}")]
    return []
