import torch

from consensum.backends.embeddings import embed_texts
from consensum.backends.encoder import TextEncoder
from consensum.opinions.sentiment import ENGLISH_MODEL


def test_text_encoder_preserves_the_torch_thread_count():
    original_count = torch.get_num_threads()
    torch.set_num_threads(2)
    try:
        TextEncoder(ENGLISH_MODEL)
        assert torch.get_num_threads() == 2
    finally:
        torch.set_num_threads(original_count)


def test_embedding_does_not_depend_on_the_other_texts():
    texts = ["sound", "the battery lasts all day", "price", "! " * 600]
    assert embed_texts(texts).tolist() == [embed_texts([text])[0].tolist() for text in texts]
