"""A model's tokenizer, on `tokenizers` 1 or 0, which transformers and litellm still require."""

from pathlib import Path
from typing import Any

import tokenizers


class Tokenizer:
    def __init__(self, vocabulary: Path, max_tokens: int) -> None:
        loaded: Any = tokenizers.Tokenizer.from_file(str(vocabulary))
        if tokenizers.__version__.startswith("0."):
            loaded.no_padding()
            loaded.enable_truncation(max_tokens)
            self._tokenizer = loaded
        else:
            loaded.padding = None
            loaded.truncation = tokenizers.Truncation(max_length=max_tokens)
            self._tokenizer = loaded.compile()

    def ids(self, text: str | tuple[str, str]) -> list[int]:
        """The tokens of a text or of a pair, with the model's marks around them."""
        [encoding] = self._tokenizer.encode_batch([text])
        return list(encoding.ids)
