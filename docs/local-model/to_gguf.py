"""Write a SmolLM2 checkpoint as an 8-bit GGUF file for llama.cpp, without PyTorch.

usage: python to_gguf.py MODEL_FOLDER OUT.gguf
needs: pip install gguf safetensors
"""

import json
import sys
from pathlib import Path

import gguf
import numpy as np
import safetensors

folder, out = Path(sys.argv[1]), sys.argv[2]
config, tokenizer, chat = (
    json.loads((folder / name).read_text(encoding="utf-8"))
    for name in ("config.json", "tokenizer.json", "tokenizer_config.json")
)
heads, kv_heads = config["num_attention_heads"], config["num_key_value_heads"]

writer = gguf.GGUFWriter(out, "llama")
writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
writer.add_block_count(config["num_hidden_layers"])
writer.add_context_length(config["max_position_embeddings"])
writer.add_embedding_length(config["hidden_size"])
writer.add_feed_forward_length(config["intermediate_size"])
writer.add_head_count(heads)
writer.add_head_count_kv(kv_heads)
writer.add_rope_dimension_count(config["hidden_size"] // heads)
writer.add_rope_freq_base(config["rope_theta"])
writer.add_layer_norm_rms_eps(config["rms_norm_eps"])

vocabulary = tokenizer["model"]["vocab"]
tokens = sorted(vocabulary, key=vocabulary.get)
special = {token["content"] for token in tokenizer["added_tokens"]}
writer.add_tokenizer_model("gpt2")
writer.add_tokenizer_pre("smollm")
writer.add_token_list(tokens)
writer.add_token_types([gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens])
writer.add_token_merges(tokenizer["model"]["merges"])
writer.add_bos_token_id(config["bos_token_id"])
writer.add_eos_token_id(config["eos_token_id"])
writer.add_add_bos_token(False)
writer.add_chat_template(chat["chat_template"])

names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
for name, tensor in sorted(safetensors.deserialize((folder / "model.safetensors").read_bytes())):
    # A bfloat16 is the top half of a float32.
    halves = np.frombuffer(tensor["data"], np.uint16)
    weights = (halves.astype(np.uint32) << 16).view(np.float32).reshape(tensor["shape"])
    # llama.cpp rotates neighbouring dimensions; the checkpoint pairs the two halves of a head.
    if rotated := {"q_proj": heads, "k_proj": kv_heads}.get(name.split(".")[-2]):
        weights = weights.reshape(rotated, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
    kind = gguf.GGMLQuantizationType.Q8_0 if weights.ndim == 2 else gguf.GGMLQuantizationType.F32
    writer.add_tensor(names.get_name(name, try_suffixes=(".weight",)), gguf.quantize(weights, kind), raw_dtype=kind)

writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
