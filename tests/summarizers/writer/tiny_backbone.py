"""A randomly initialized BART that is small enough to learn the synthetic sample in a test."""

import torch
import transformers
from tokenizers import ByteLevelBPETokenizer

from tests.helpers import load_sample


def create_tiny_backbone(directory):
    """Write the model and a tokenizer fitted to the sample to `directory`, for use as `writer.backbone`."""
    directory.mkdir(parents=True, exist_ok=True)
    review_texts = [*item.texts for item in load_sample("train")]
    tokenizer = ByteLevelBPETokenizer()
    tokenizer.train_from_iterator(
        review_texts + ["very negative mixed positive on |"] * 9,
        vocab_size=900,
        special_tokens=["<s>", "<pad>", "</s>", "<unk>", "<mask>"],
        show_progress=False,
    )
    tokenizer.save_model(str(directory))
    config = transformers.BartConfig(
        vocab_size=tokenizer.get_vocab_size(),
        d_model=64,
        init_std=0.1,
        encoder_layers=1,
        encoder_attention_heads=4,
        encoder_ffn_dim=96,
        decoder_layers=1,
        decoder_attention_heads=4,
        decoder_ffn_dim=96,
    )
    torch.manual_seed(0)
    transformers.BartForConditionalGeneration(config).save_pretrained(directory)
