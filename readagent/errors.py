"""Every failure we expect. Each message is one line that names the cause."""


class AgentError(Exception):
    """The root of the tree; the command line prints these without a traceback."""


class InputError(AgentError):
    """A file, URL or option is wrong."""


class SetupError(AgentError):
    """Something that must be installed or configured is not."""


class LimitReached(AgentError):
    """A limit on steps, tokens or time ran out."""


class ModelError(AgentError):
    """A call to the chat model failed."""


class ContextOverflow(ModelError):
    """The prompt did not fit the model's window."""


class ModelRefused(ModelError):
    """The model, or a filter in front of it, would not answer this one prompt."""


class NoVision(ModelError):
    """The model takes no pictures."""


class BadReply(ModelError):
    """The model kept replying in the wrong form."""

    def __init__(self, message: str, reply: str = "", *, was_cut: bool = False) -> None:
        super().__init__(message)
        self.reply, self.was_cut = reply, was_cut
