"""GPT-2 as a judge of English fluency. It needs the `fluency` extra."""

from functools import cache

_MODEL = "openai-community/gpt2"


@cache
def _judge():
    from transformers import AutoModelForCausalLM, AutoTokenizer

    return AutoTokenizer.from_pretrained(_MODEL), AutoModelForCausalLM.from_pretrained(_MODEL).eval()


def losses(texts: list[str]) -> list[float]:
    """Each text's mean loss per token, in nats, read after the start-of-text token."""
    import torch

    tokenizer, model = _judge()
    encoded = [[tokenizer.bos_token_id, *tokenizer.encode(text or " ")[:200]] for text in texts]
    found = [0.0] * len(texts)
    for length in set(map(len, encoded)):  # texts of one length need no padding
        places = [place for place, tokens in enumerate(encoded) if len(tokens) == length]
        for first in range(0, len(places), 16):
            batch = torch.tensor([encoded[place] for place in places[first : first + 16]])
            with torch.inference_mode():
                logits = model(batch[:, :-1]).logits
                each = torch.nn.functional.cross_entropy(
                    logits.transpose(1, 2), batch[:, 1:], reduction="none"
                )
            for place, loss in zip(places[first : first + 16], each.mean(dim=1).tolist(), strict=True):
                found[place] = loss
    return found
