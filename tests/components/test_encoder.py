"""Trimming an encoder keeps what its lower layers compute. The models are tiny and untrained."""

import pytest

transformers, torch = pytest.importorskip("transformers"), pytest.importorskip("torch")

from ietool.components.encoder import Encoder  # noqa: E402

SIZES = {"vocab_size": 50, "hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
KINDS = {
    "bert": {},
    "distilbert": {},
    "modernbert": dict.fromkeys(("pad_token_id", "bos_token_id", "eos_token_id"), 0),
    "deberta-v2": {
        **{"relative_attention": True, "position_buckets": 256, "position_biased_input": False},
        **{"pos_att_type": ["p2c", "c2p"], "norm_rel_ebd": "layer_norm", "initializer_range": 0.5},
    },
}


@pytest.mark.parametrize("kind", KINDS)
def test_a_trimmed_encoder_gives_the_same_lower_states_after_saving(kind, tmp_path):
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(kind, num_hidden_layers=5, **SIZES, **KINDS[kind])
    whole = transformers.AutoModel.from_config(config).eval()
    Encoder(None, whole).trimmed(0.8).model.save_pretrained(tmp_path)
    trimmed = transformers.AutoModel.from_pretrained(tmp_path)

    ids = torch.arange(1, 31)[None]
    before, after = (m(ids, output_hidden_states=True).hidden_states for m in (whole, trimmed))
    assert len(after) == len(before) - 1
    assert torch.allclose(after[3], before[3], atol=1e-4)
    assert len(Encoder(None, trimmed).unfreeze(0.5)) == 2
