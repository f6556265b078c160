"""The language model that the settings name."""

from tedder.core.progress import Progress, silent
from tedder.core.settings import Settings
from tedder.models.builtin.model import BuiltInModel
from tedder.models.remote.model import Model, Quirks


def language_model(settings: Settings, progress: Progress = silent, quirks: Quirks | None = None) -> Model:
    return BuiltInModel(settings, progress) if settings.has_built_in_model else Model(settings, progress, quirks)
