"""Small byte-level tokenizers, each laid out like that of a real family."""

from tokenizers import Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, processors, trainers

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


def tiny_tokenizer(family: str) -> Tokenizer:
    tokenizer = Tokenizer(models.BPE(ignore_merges=family == "llama3"))
    tokenizer.decoder = decoders.ByteLevel()
    if family == "gpt2":
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    else:
        digits = family == "llama"
        split = pre_tokenizers.Digits(True) if digits else pre_tokenizers.Split(Regex(WORDS), "isolated")
        byte_level = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=digits)
        tokenizer.pre_tokenizer = pre_tokenizers.Sequence([split, byte_level])
    if family.startswith("qwen"):
        tokenizer.normalizer = normalizers.NFC()
    if family == "llama3":
        tokenizer.post_processor = processors.TemplateProcessing(f"{END} $A", special_tokens=[(END, 0)])
    added = ["<think>", "</think>"] if family == "qwen3" else []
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
