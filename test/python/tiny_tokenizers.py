"""Small tokenizers, each laid out like that of a real family."""

import json

from tokenizers import AddedToken, Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, processors, trainers

END, START, TURN_END = SPECIAL = ["<|endoftext|>", "<|im_start|>", "<|im_end|>"]
SIZE = 320

CHATML = (
    "{% for message in messages %}"
    "{{ '<|im_start|>' + message['role'] + '\\n' + message['content'] + '<|im_end|>\\n' }}"
    "{% endfor %}"
    "{% if add_generation_prompt %}{{ '<|im_start|>assistant\\n' }}{% endif %}"
)
THINKING = (
    "{% if add_generation_prompt and enable_thinking is defined and enable_thinking is false %}"
    "{{ '<think>\\n\\n</think>\\n\\n' }}{% endif %}"
)

GEMMA_TOKENS = {"bos_token": "<bos>", "eos_token": "<eos>", "pad_token": "<pad>", "unk_token": "<unk>"}
# As in Gemma's own template, messages are trimmed, and a system message becomes the start of the user's.
GEMMA_TURNS = (
    "{{ bos_token }}{% set lead = messages[0].content + '\\n\\n' if messages[0].role == 'system' else '' %}"
    "{% for message in (messages[1:] if lead else messages) %}"
    "{{ '<start_of_turn>' + ('model' if message.role == 'assistant' else message.role) + '\\n' }}"
    "{{ (lead if loop.first else '') + message.content | trim + '<end_of_turn>\\n' }}"
    "{% endfor %}"
    "{% if add_generation_prompt %}{{ '<start_of_turn>model\\n' }}{% endif %}"
)

WORDS = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
CORPUS = [
    "system",
    "user",
    "assistant",
    "What is the sum of the two numbers? How many are there in all?",
    "Think step by step, then put the final answer in \\boxed{}.",
    "<think>It's the first and then the other.</think>\n\n<answer>The answer is that.</answer>",
    "She has  three   apples\n\n    and he's got more.",
]


def like_gemma() -> Tokenizer:
    """SentencePiece's BPE with byte fallback. Runs of spaces and of newlines are added tokens too."""
    special = ["<eos>", "<start_of_turn>", "<end_of_turn>", "<bos>", "<unk>", "<pad>"]
    fixed = [*special, *(f"<0x{byte:02X}>" for byte in range(256)), "\n\n", "▁▁", "<b>"]
    words = Tokenizer(models.BPE())
    steps = [pre_tokenizers.Split("\n", "isolated"), pre_tokenizers.Metaspace(prepend_scheme="never")]
    words.pre_tokenizer = pre_tokenizers.Sequence(steps)
    trainer = trainers.BpeTrainer(vocab_size=SIZE, special_tokens=fixed, show_progress=False)
    words.train_from_iterator(CORPUS, trainer)
    learnt = json.loads(words.to_str())["model"]
    merges = [("\n", "\n"), ("▁", "▁"), *map(tuple, learnt["merges"])]

    tokenizer = Tokenizer(models.BPE(learnt["vocab"], merges, unk_token="<unk>", fuse_unk=True, byte_fallback=True))
    tokenizer.normalizer = normalizers.Replace(" ", "▁")
    tokenizer.pre_tokenizer = pre_tokenizers.Split(" ", "merged_with_previous")
    tokenizer.post_processor = processors.TemplateProcessing("<bos> $A", special_tokens=[("<bos>", 3)])
    tokenizer.decoder = decoders.Sequence([decoders.Replace("▁", " "), decoders.ByteFallback(), decoders.Fuse()])
    tokenizer.add_special_tokens(special)
    tokenizer.add_tokens([AddedToken(token, normalized=False) for token in ["\n", *fixed[-3:]]])
    assert tokenizer.get_vocab_size() == SIZE
    return tokenizer


def tiny_tokenizer(name: str) -> Tokenizer:
    family = name.split("-")[0]
    if family == "gemma3":
        return like_gemma()
    tokenizer = Tokenizer(models.BPE(ignore_merges=family in ("llama3", "smollm3")))
    tokenizer.decoder = decoders.ByteLevel()
    if family == "gpt2":
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    else:
        digits = family == "llama"
        words = WORDS.replace(r"|\p{N}|", r"|\p{N}{1,3}|") if family in ("lfm2", "smollm3") else WORDS
        split = pre_tokenizers.Digits(True) if digits else pre_tokenizers.Split(Regex(words), "isolated")
        byte_level = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=digits)
        tokenizer.pre_tokenizer = pre_tokenizers.Sequence([split, byte_level])
    if family.startswith("qwen"):
        tokenizer.normalizer = normalizers.NFC()
    if family in ("llama3", "lfm2"):
        tokenizer.post_processor = processors.TemplateProcessing(f"{END} $A", special_tokens=[(END, 0)])
    added = ["<think>", "</think>"] if family in ("qwen3", "smollm3") else []
    trainer = trainers.BpeTrainer(
        vocab_size=SIZE - len(added),
        special_tokens=SPECIAL,
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator(CORPUS, trainer)
    tokenizer.add_tokens(added)
    assert tokenizer.get_vocab_size() == SIZE
    return tokenizer
