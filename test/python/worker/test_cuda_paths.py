"""The code that CUDA runs, on a CPU. test/support/worker-tests.ts runs this file."""

from functools import reduce

import pytest
import stand_ins
import torch
from fake_cuda import on_fake_cuda
from rig import PROMPTS, STOP_IDS, open_engine, sample, train
from rlvr_torch import checks, compiler, merge
from rlvr_torch.graphs import Graphs
from rlvr_torch.sampler import Sampler

ADAM = {"lr": 0.01, "beta1": 0.9, "beta2": 0.99, "eps": 0.01, "weight_decay": 0}
SEQUENCES = [[5, 6, 7, 8], [5, 6, 7, 8], [5, 6, 7, 8, 9, 3], [5, 6, 7, 20, 21, 22, 23], [5, 30], [40, 41, 42]]


@pytest.fixture(autouse=True)
def graphs():
    with stand_ins.graphs_on_cpu():
        yield


def like_cuda(engine, flash=True, captures=True):
    engine.network.traits.flash = flash
    engine.sampler = Sampler(engine.network, STOP_IDS, trims=False, captures=captures)
    return engine


def assert_same(found, expected):
    assert [[token for token, _, _ in reply] for reply in found] == [[token for token, _, _ in r] for r in expected]
    torch.testing.assert_close(torch.tensor(sum(found, [])), torch.tensor(sum(expected, [])), atol=1e-4, rtol=0)


def gradient_of(engine):
    gradient = torch.cat([part.flatten() for part in engine.sets["policy"].part("gradient").values()])
    engine.release(False)
    return gradient


@pytest.mark.parametrize("flash", [False, True])
def test_graphs_and_a_merged_adapter_draw_the_same_replies(flash):
    plain, fast = open_engine(), like_cuda(open_engine(), flash)
    for settings in [{}, {"top_k": 30, "top_p": 0.8}, {"sharpness": 0}, {"stops": 0, "limit": 19}]:
        expected = sample(plain, **settings)
        assert_same(sample(fast, merges=True, **settings), expected)
    assert len({len(reply) for reply in sample(plain)}) > 4

    # The graphs outlive an update, and see the new weights.
    captured = len(fast.sampler.graphs.captured)
    for engine in (plain, fast):
        train(engine, SEQUENCES)
        engine.step("policy", 0, 1, ADAM)
    assert_same(sample(fast, merges=True, stops=0, limit=19), sample(plain, stops=0, limit=19))
    assert sample(plain, stops=0, limit=19) != expected
    assert len(fast.sampler.graphs.captured) == captured


@pytest.mark.parametrize("recomputes", [False, True])
def test_variable_length_attention_gives_the_same_gradient(recomputes):
    plain, fast = open_engine(), like_cuda(open_engine())
    expected, found = train(plain, SEQUENCES), train(fast, SEQUENCES, recomputes=recomputes)
    torch.testing.assert_close(torch.tensor(found["logprobs"]), torch.tensor(expected["logprobs"]))
    torch.testing.assert_close(gradient_of(fast), gradient_of(plain), atol=1e-4, rtol=1e-4)


@torch.no_grad()
def test_the_checks_pass_what_works_and_name_what_does_not(monkeypatch, caplog):
    network = like_cuda(open_engine()).sets["policy"].activate()
    assert checks.flash_works(network.traits.heads, network.device) and checks.graphs_work(network)
    assert not caplog.messages

    monkeypatch.setattr(stand_ins.Recording, "replay", lambda self: None)
    assert not checks.graphs_work(network)
    attention = stand_ins.attention
    monkeypatch.setattr(stand_ins, "attention", lambda query, *rest: attention(query * 0, *rest))
    assert not checks.flash_works(network.traits.heads, network.device)
    assert [message.split(":")[0] for message in caplog.messages] == [
        "CUDA graphs are off, so sampling is slower",
        "Flash attention is off, so steps are slower",
    ]


def test_bf16_keeps_updates_that_rounding_would_lose():
    generator = torch.Generator().manual_seed(0)
    weights = (0.02 + 0.01 * torch.rand(512, 512, generator=generator)).bfloat16()
    update = 1e-5 * torch.randn(512, 1, generator=generator).sign() * torch.randn(1, 512, generator=generator).sign()

    def kept(merged):
        return float(((merged.float() - weights.float()) * update).sum() / update.square().sum())

    assert kept((weights.float() + update).bfloat16()) == 0
    assert kept(merge.round_stochastically(weights.float() + update, generator)) == pytest.approx(1, abs=0.02)
    assert torch.equal(merge.round_stochastically(weights.float(), generator), weights)


def test_the_learner_keeps_them_too():
    def change_in(dtype):
        network = open_engine(size=0.003, dtype=dtype).sets["policy"].activate()
        module = network.adaptable["model.layers.0.mlp.up_proj"]
        inputs = torch.randn(4096, module.in_features, generator=torch.Generator().manual_seed(0)).to(network.computed)
        adapted, module.adapter = module(inputs), None
        return adapted.float() - module(inputs).float()

    exact, rounded = change_in("float32"), change_in("bfloat16")
    assert ((rounded * exact).sum() / exact.square().sum()).item() == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize("flash", [False, True])
def test_the_whole_step_compiles_as_one_graph(flash):
    engine = like_cuda(open_engine(), flash, captures=False)
    torch.compiler.reset()
    engine.sampler.step = torch.compile(engine.sampler.step, fullgraph=True, backend="aot_eager")
    given = {"limit": 4, "stops": 0}
    assert_same(sample(engine, **given), sample(open_engine(), **given))


def test_each_function_compiles_whole_and_once_for_all_layers_and_sizes(monkeypatch):
    graphs, compile = [], torch.compile

    def backend(graph, inputs):
        graphs.append(graph)
        return graph

    torch.compiler.reset()
    compiler.compiled.cache_clear()
    monkeypatch.setattr(
        torch, "compile", lambda function, **options: compile(function, **options, fullgraph=True, backend=backend)
    )
    monkeypatch.setattr("rlvr_torch.engine.FEWEST_COMPILED_ROWS", 0)
    # The compiler does not run while a `Recording` does.
    monkeypatch.setattr(
        Graphs, "repeat", lambda _, step, batch, times, key: reduce(lambda b, _: step(b), range(times), batch)
    )
    plain, fast = open_engine(), like_cuda(open_engine())
    fast.compiler.is_on, fast.compiler.give_up = True, pytest.fail

    for prompts, limit in [(PROMPTS, 40), (PROMPTS[:3], 70)]:
        assert_same(sample(fast, prompts, limit=limit, merges=True), sample(plain, prompts, limit=limit))
    # The draw and a layer.
    assert len(graphs) == 2
    for sequences in (SEQUENCES, SEQUENCES[2:5]):
        train(plain, sequences), train(fast, sequences)
        torch.testing.assert_close(gradient_of(fast), gradient_of(plain), atol=1e-4, rtol=1e-4)
    # The head forwards and backwards, and a layer.
    assert len(graphs) == 5


@pytest.mark.parametrize("options", [{}, {"adapts": False}, {"dtype": "float32"}, {"obstacles": ["sharing"]}], ids=str)
def test_no_tensor_is_on_the_wrong_device_and_a_call_waits_once(options):
    obstacles = options.pop("obstacles", [])
    engine = open_engine(**{"dtype": "bfloat16"} | options)
    if obstacles:
        engine.network.traits.heads = []
        engine.network.model.set_attn_implementation("eager")
    with on_fake_cuda(engine, flash="dtype" not in options) as cuda:
        for merges, settings in [(not obstacles, {}), (False, {"top_p": 0.5, "sharpness": 2})]:
            sample(engine, limit=32, steps=16, merges=merges, **settings)
        assert cuda.syncs == 4
        for name in ("policy", "critic") if engine.adapts else ("policy",):
            train(engine, SEQUENCES, name)
            engine.reduce(name)
            engine.step(name, 0, 0.5, ADAM)
