"""Writes a Qwen2 model with random weights in bf16, whose completions end with the same chance at every token.

The arguments are the folder, the shape as JSON, the chance and the device.
"""

import itertools
import json
import math
import string
import sys
from typing import Any

import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers
from transformers import AutoConfig, AutoModelForCausalLM, PreTrainedTokenizerFast

END = 0


def word_tokenizer(size: int) -> Any:
    """Byte-level BPE in which every token past the bytes is a short word."""
    tokens = ["<|endoftext|>", *sorted(pre_tokenizers.ByteLevel.alphabet())]
    spellings = (
        letters for length in range(1, 5) for letters in itertools.product(string.ascii_lowercase, repeat=length)
    )
    words = ["Ġ" + "".join(letters) for letters in itertools.islice(spellings, size - len(tokens))]
    vocabulary = {token: index for index, token in enumerate(tokens + words)}
    tokenizer = Tokenizer(models.BPE(vocabulary, [(word[:-1], word[-1]) for word in words]))
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    return PreTrainedTokenizerFast(tokenizer_object=tokenizer, eos_token=tokens[END], pad_token=tokens[END])


@torch.no_grad()
def set_chance_of_ending(model: Any, chance: float) -> None:
    """The first feature of every embedding is so large that no layer, and no short training, changes it much.

    The end token's embedding is zero, and so is its logit. As the embeddings are tied, the last norm's weight for
    that feature then lowers all other logits together, and it is solved for the chance.
    """
    embeddings, gains = model.get_input_embeddings().weight, model.model.norm.weight
    vocabulary, width = embeddings.shape
    embeddings.normal_()
    embeddings[:, 0] = 8 * math.sqrt(width)
    embeddings[END] = 0
    gains.fill_(1 / math.sqrt(width))

    gains[0] = 1
    hidden = model.model(torch.randint(END + 1, vocabulary, (4, 32))).last_hidden_state.float()
    shift_per_gain = hidden[..., 0].mean() * embeddings[-1, 0]
    others = (hidden[..., 1:] @ embeddings[END + 1 :, 1:].float().T).logsumexp(-1).mean()
    gains[0] = (math.log((1 - chance) / chance) - others) / shift_per_gain


def main(folder: str, shape: str, chance: str, device: str) -> None:
    torch.manual_seed(0)
    config = AutoConfig.for_model(
        "qwen2", **json.loads(shape), rope_theta=1e6, tie_word_embeddings=True, eos_token_id=END
    )
    with torch.device(device):
        model = AutoModelForCausalLM.from_config(config, dtype=torch.bfloat16)
        set_chance_of_ending(model, float(chance))
    model.save_pretrained(folder)
    word_tokenizer(config.vocab_size).save_pretrained(folder)


if __name__ == "__main__":
    main(*sys.argv[1:])
