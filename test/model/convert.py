"""Fetches a SmolLM2 or a BERT embedding model from Hugging Face and writes it as GGUF: convert.py OWNER/REPO FILE"""

import json
import sys
from pathlib import Path

import gguf
import numpy
import safetensors
from huggingface_hub import hf_hub_download

repository, target = sys.argv[1], Path(sys.argv[2])


def fetch(name):
    return Path(hf_hub_download(repository, name, cache_dir=target.parent / "hub")).read_bytes()


config, tokenizer, tokenizer_config = (json.loads(fetch(f"{name}.json")) for name in ("config", "tokenizer", "tokenizer_config"))
is_chat = {"llama": True, "bert": False}[config["model_type"]]
vocabulary = tokenizer["model"]["vocab"]
tokens = sorted(vocabulary, key=vocabulary.get)
special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}


def describe_chat_model(writer):
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_merges([merge if isinstance(merge, str) else " ".join(merge) for merge in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(tokenizer_config["chat_template"])


def describe_embedding_model(writer):
    writer.add_layer_norm_eps(config["layer_norm_eps"])
    writer.add_causal_attention(False)
    writer.add_pooling_type(gguf.PoolingType.MEAN)
    writer.add_token_type_count(config["type_vocab_size"])
    writer.add_tokenizer_model("bert")
    # WordPiece marks the pieces that continue a word, and llama.cpp those that start one.
    writer.add_token_list([t if t in special else t[2:] if t.startswith("##") else f"\u2581{t}" for t in tokens])
    writer.add_bos_token_id(vocabulary["[CLS]"])
    writer.add_sep_token_id(vocabulary["[SEP]"])
    writer.add_unk_token_id(vocabulary["[UNK]"])
    writer.add_pad_token_id(vocabulary["[PAD]"])


def as_floats(tensor):
    if tensor["dtype"] == "BF16":
        values = (numpy.frombuffer(tensor["data"], numpy.uint16).astype(numpy.uint32) << 16).view(numpy.float32)
    else:
        values = numpy.frombuffer(tensor["data"], {"F32": numpy.float32}[tensor["dtype"]])
    return values.reshape(tensor["shape"])


def interleave_halves(weights, heads):
    """Transformers rotates the two halves of a head, and llama.cpp rotates neighbouring pairs."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def add_tensors(writer):
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA if is_chat else gguf.MODEL_ARCH.BERT, config["num_hidden_layers"])
    for source, tensor in sorted(safetensors.deserialize(fetch("model.safetensors"))):
        if source.startswith("pooler.") or source.endswith("position_ids"):
            continue
        name, weights = names.get_name(source, try_suffixes=(".weight", ".bias")), as_floats(tensor)
        if source.endswith("q_proj.weight"):
            weights = interleave_halves(weights, config["num_attention_heads"])
        if source.endswith("k_proj.weight"):
            weights = interleave_halves(weights, config["num_key_value_heads"])
        kind = gguf.GGMLQuantizationType.Q8_0 if is_chat and weights.ndim == 2 else gguf.GGMLQuantizationType.F32
        writer.add_tensor(name, gguf.quantize(weights, kind), raw_dtype=kind)


partial = target.with_suffix(".partial")
writer = gguf.GGUFWriter(partial, config["model_type"])
writer.add_name(repository.split("/")[1])
writer.add_context_length(config["max_position_embeddings"])
writer.add_embedding_length(config["hidden_size"])
writer.add_feed_forward_length(config["intermediate_size"])
writer.add_block_count(config["num_hidden_layers"])
writer.add_head_count(config["num_attention_heads"])
writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
(describe_chat_model if is_chat else describe_embedding_model)(writer)
add_tensors(writer)
writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
partial.rename(target)
