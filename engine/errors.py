"""The one exception that users see."""


class TokenglassError(Exception):
    """Bad input or a missing resource. The message is one plain line that names the cause."""


class ServerFailure(TokenglassError):
    """The server that runs a model gave no usable answer, which says nothing about the prompt."""


class Unavailable(TokenglassError):
    """The model cannot give what a question needs. Nothing is wrong, so a page just says so."""


class NeedsFullApp(TokenglassError):
    """The static site cannot do what is named, as it has no compiled libraries and no network."""

    def __str__(self) -> str:
        return f"{self.args[0]} needs the full app: install Tokenglass and run `tokenglass`."


class TemplateRefused(TokenglassError):
    """A chat template raised an error of its own, or failed on what it was given."""
