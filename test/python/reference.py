"""What transformers and PEFT compute, for tests to compare against.

Run as a script, it reads a JSON list of `{"call": NAME, ...arguments}` and prints the list of results.
"""

import contextlib
import io
import json
import os
import sys
from collections.abc import Callable
from typing import Any, TypedDict

import torch
from nover import figures
from peft import PeftModel, get_peft_model_state_dict
from safetensors.torch import save_file
from transformers import AutoModelForCausalLM, AutoTokenizer, PreTrainedTokenizerFast, pipeline


class Sequence(TypedDict):
    promptIds: list[int]
    tokens: list[int]
    spans: list[dict[str, int]]


def load(model: str, adapter: str | None = None) -> Any:
    network = AutoModelForCausalLM.from_pretrained(model, dtype=torch.float32, attn_implementation="eager")
    if adapter:
        network = PeftModel.from_pretrained(network, adapter, is_trainable=True)
    return network.eval()


def token_scores(network: Any, sequence: Sequence, size: int, temperature: float) -> tuple[torch.Tensor, torch.Tensor]:
    """Logprobs and entropies of the tokens inside spans, over the first `size` ids."""
    ids = torch.tensor(sequence["promptIds"] + sequence["tokens"])
    start = len(sequence["promptIds"])
    places = torch.tensor([start + i for span in sequence["spans"] for i in range(span["start"], span["end"])])
    logits = network(ids[None]).logits[0, places - 1, :size]
    table = torch.log_softmax(logits.double() / temperature, dim=-1)
    return table.gather(1, ids[places, None])[:, 0], -(table.exp() * table).sum(-1)


def score(
    model: str,
    sequences: list[Sequence],
    adapter: str | None = None,
    temperature: float = 1.0,
    derivatives: list[dict[str, list[float]]] | None = None,
    gradient: str | None = None,
) -> list[dict[str, list[float]]]:
    """Scores each sequence alone. With `derivatives`, also saves the gradient to the file `gradient`."""
    network, size = load(model, adapter), len(AutoTokenizer.from_pretrained(model))
    scores = []
    for index, sequence in enumerate(sequences):
        with torch.set_grad_enabled(derivatives is not None):
            logprobs, entropy = token_scores(network, sequence, size, temperature)
        scores.append({"logprobs": logprobs.tolist(), "entropy": entropy.tolist()})
        if derivatives:
            outputs = {"dLogprobs": logprobs, "dEntropy": entropy}
            terms = [outputs[name] * torch.tensor(values) for name, values in derivatives[index].items()]
            torch.cat(terms).sum().backward()
    if gradient:
        gradients = {name: weight.grad for name, weight in network.named_parameters() if weight.requires_grad}
        if adapter:
            gradients = get_peft_model_state_dict(network, gradients, save_embedding_layers=False)
        save_file(gradients, gradient)
    return scores


def greedy(model: str, chats: list[list[dict[str, str]]], max_tokens: int) -> list[dict[str, list[int]]]:
    """Replies as a user would get them: every setting but the length and greediness comes from the folder."""
    network, tokenizer = AutoModelForCausalLM.from_pretrained(model), AutoTokenizer.from_pretrained(model)
    replies = []
    for chat in chats:
        if tokenizer.chat_template:
            inputs = tokenizer.apply_chat_template(chat, add_generation_prompt=True, return_tensors="pt")
        else:
            inputs = tokenizer(chat[-1]["content"], return_tensors="pt")
        prompt = inputs["input_ids"][0].tolist()
        output = network.generate(**inputs, max_new_tokens=max_tokens, do_sample=False)
        replies.append({"promptIds": prompt, "tokens": output[0, len(prompt) :].tolist()})
    return replies


def bare(model: str, questions: list[str], stops: bool) -> dict[str, list[dict[str, list[int]]]]:
    """Replies to bare user messages, with no setting at all. transformers needs a tokenizer to find stop strings."""
    pipe: Any = pipeline("text-generation", model)
    options = {"tokenizer": pipe.tokenizer} if stops else {}
    replies: dict[str, list[dict[str, list[int]]]] = {"generate": [], "pipeline": []}
    for question in questions:
        chat = [{"role": "user", "content": question}]
        inputs = pipe.tokenizer.apply_chat_template(chat, add_generation_prompt=True, return_tensors="pt")
        start = inputs["input_ids"].shape[1]
        outputs = {
            "generate": pipe.model.generate(**inputs, **options)[0].tolist(),
            "pipeline": pipe(chat, return_tensors=True, **options)[0]["generated_token_ids"],
        }
        for way, ids in outputs.items():
            replies[way].append({"promptIds": ids[:start], "tokens": ids[start:]})
    return replies


def paste(folder: str, code: str) -> str:
    """What a model card's snippet prints in its folder."""
    os.chdir(folder)
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(code, {})
    return printed.getvalue()


def tokenize(model: str, texts: list[str], ids: list[list[int]], chats: list[dict[str, Any]]) -> dict[str, Any]:
    # This class follows tokenizer.json. AutoTokenizer may pick a family's class, which has rules of its own.
    tokenizer = PreTrainedTokenizerFast.from_pretrained(model)

    def render(chat: dict[str, Any]) -> str:
        options = {"add_generation_prompt": chat.get("open", True), **chat.get("variables", {})}
        return tokenizer.apply_chat_template(chat["messages"], tokenize=False, **options)

    return {
        "size": len(tokenizer),
        "plain": [tokenizer.encode(text, add_special_tokens=False) for text in texts],
        "special": [tokenizer.encode(text) for text in texts],
        "decoded": [tokenizer.decode(row, clean_up_tokenization_spaces=False) for row in ids],
        "chats": [render(chat) for chat in chats] if tokenizer.chat_template else None,
    }


def nover(model: str, adapter: str, cases: list[dict[str, Any]]) -> dict[str, list[dict[str, float]]]:
    """The figures of each `{messages, reasoning, reference}`, with the adapter and without."""
    network, tokenizer = load(model, adapter), PreTrainedTokenizerFast.from_pretrained(model)
    proxy = [figures(network, tokenizer, case) for case in cases]
    with network.disable_adapter():
        return {"proxy": proxy, "base": [figures(network, tokenizer, case) for case in cases]}


CALLS: dict[str, Callable[..., Any]] = {call.__name__: call for call in (score, greedy, bare, paste, tokenize, nover)}

if __name__ == "__main__":
    print(json.dumps([CALLS[request.pop("call")](**request) for request in json.load(sys.stdin.buffer)]))
