"""The account: from `--env-file`, then the environment, then `.env` in the user's config folder."""

from nightcrawl.settings.load import VARIABLES, Where, load_settings, read_variables
from nightcrawl.settings.model import Service, Settings, config_file

__all__ = ["VARIABLES", "Service", "Settings", "Where", "config_file", "load_settings", "read_variables"]
