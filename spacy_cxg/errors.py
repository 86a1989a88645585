"""The errors that this package raises. Each message names the cause and the remedy."""


class CxGError(ValueError):
    """The base of every error that bad input or a bad setting can cause."""


class InputError(CxGError):
    """A user's file cannot be read as text."""


class OutputError(CxGError):
    """A file cannot be written."""


class SettingError(CxGError):
    """A config value or an argument is not valid."""


class AnnotationError(CxGError):
    """A doc lacks an annotation that an earlier component should have set."""


class GrammarError(CxGError):
    """A grammar is missing, damaged or inconsistent."""


class PatternError(GrammarError):
    """A construction's pattern does not parse."""


class DownloadError(GrammarError):
    """A published grammar cannot be fetched."""


class ModelError(CxGError):
    """A model cannot be built or loaded, or does not fit its pipeline."""


class CxGWarning(UserWarning):
    """Input was usable, but perhaps not read as its author meant."""
