"""Task files. `files` reads them, `steps` plays one, `replay` spares it the model, `suite` runs many."""
