import random
from collections import Counter

import pytest

from harness.explain.difference import clumping, flame, gains, scaled
from harness.explain.model import Function, SamplingNoise
from harness.explain.page import boxes
from harness.explain.symbols import readable_name

MAIN = Function("main", "")


@pytest.mark.parametrize(
    ("symbol", "name"),
    [
        ("_RNvNtCs1a_6engine3bpe5merge", "engine::bpe::merge"),
        ("_RINvCs1a_6engine5audithEB2_.llvm.123", "engine::audit"),
        ("_ZN6engine5merge17h0123456789abcdefE", "engine::merge"),
        ("_ZN35_$LT$a..B$LT$T$GT$$u20$as$u20$C$GT$3run17h0123456789abcdefE", "<a::B as C>::run"),
        ("<a::B<Vec<<T as U>::V>, fn() -> u8> as c::D<E>>::run::<F>", "<a::B as c::D>::run"),
        ("_ZN3bpe5mergeEi", "bpe::merge(int)"),
        ("_Rubbish", "_Rubbish"),
    ],
)
def test_names_are_readable(symbol, name):
    assert readable_name(symbol) == name


def sampled_gains(base, head, seed, stalls):
    """A stalled worker gives the same sample several times over."""
    rng, costs, independent = random.Random(seed), [], []
    for truth in (base, head):
        drawn = rng.choices([(MAIN, Function(name, "")) for name in truth], truth.values(), k=1500)
        samples = [stack for stack in drawn for _ in range(rng.choice(stalls))]
        cost = sum(truth.values()) / len(samples)
        costs.append(scaled(Counter(samples), cost))
        independent.append(cost * clumping(samples))
    return gains(*costs, SamplingNoise(independent))


@pytest.mark.parametrize("stalls", [[1], [1, 1, 2, 5]])
def test_noise_is_not_certain_and_a_small_new_function_is(stalls):
    base = {f"f{rank}": 1 / rank for rank in range(1, 30)}
    head = base | {"planted": 0.05 * sum(base.values())}
    false = sum(sampled_gains(base, base, seed, stalls)[0].certain for seed in range(40))
    first = sum(sampled_gains(base, head, seed, stalls)[0].function == "planted" for seed in range(40))
    assert false <= 2
    assert first >= 38


def test_a_gain_names_the_caller_that_brought_it_and_flames_add_up():
    old, new, shared = (Function(name, "") for name in ("old", "new", "shared"))
    base = {(MAIN, old, shared): 9.0, (MAIN,): 1.0}
    head = base | {(MAIN, new, shared): 2.0}
    (gain,) = gains(base, head)
    assert (gain.function, gain.caller, gain.share) == ("shared", "new", 0.2)
    (main,) = flame(base, head).children
    assert (main.base, main.head) == (10, 12)
    assert [(child.function, child.base, child.cost) for child in main.children] == [
        ("new", 0, 2),
        ("old", 9, 9),
    ]


def test_a_frame_that_is_no_longer_inlined_does_not_colour_its_callees():
    wrapper, work = Function("wrapper", ""), Function("work", "")
    leaf = flame({(MAIN, work): 5.0}, {(MAIN, wrapper, work): 5.0}).children[0].children[0].children[0]
    assert (leaf.function, leaf.base, leaf.head) == ("work", 5, 5)


def test_cost_that_inlining_moved_is_no_gain():
    build, slower = Function("build", ""), Function("slower", "")
    inlined, apart = {(MAIN,): 50.0}, {(MAIN,): 4.0, (MAIN, build): 46.0}
    for base, head in ((inlined, apart), (apart, inlined)):
        assert [gain.function for gain in gains(base, head | {(slower,): 5.0})] == ["slower"]


def test_the_function_that_gained_is_coloured_and_renamed_ones_are_not():
    def costs(prefix, slower):
        outer, inner = Function(f"{prefix}::outer", ""), Function(f"{prefix}::inner", "")
        return {(MAIN, outer): 10.0, (MAIN, outer, inner): 40.0, (MAIN, Function("slower", "")): slower}

    base, head = costs("old", 50.0), costs("new", 55.0)
    assert [gain.function for gain in gains(base, head)] == ["slower"]
    assert {box.label: box.heat for box in boxes(flame(base, head)) if box.heat} == {"slower": 1}


def test_a_renamed_caller_of_the_function_that_gained_is_not_coloured():
    def costs(file, slower):
        outer, inner = Function(f"outer_{file}", file), Function("inner", file)
        return {
            (MAIN, outer): 10.0,
            (MAIN, outer, inner): 20.0,
            (MAIN, outer, Function("slower", file)): slower,
        }

    base, head = costs("old", 10.0), costs("new", 200.0)
    assert [(gain.function, gain.gain) for gain in gains(base, head)] == [("slower", 190)]
    assert {box.label for box in boxes(flame(base, head)) if box.heat} == {"slower"}
